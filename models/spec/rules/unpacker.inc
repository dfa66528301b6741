RULE(UnpackOutsideL1, "unpack-address", Error, Documented, "UNPACR_Regular.md",
     "An unpack reads outside L1, which is undefined. The model reads zeros there.",
     "Check the tile's base address, which counts 16-byte words, and the address counters.")
RULE(UnpackRange, "unpack-range", Error, Documented, "UNPACR_Regular.md",
     "The X counters run backwards or past 8,192 bytes, or the rows do not fit in SrcA or SrcB. This is undefined. The "
     "model unpacks nothing, or the rows that fit.",
     "Set the X range with SETADCXX, and reset the channel 1 counters between tiles.")
RULE(UnpackMisaligned, "unpack-alignment", Error, Documented, "UNPACR_Regular.md",
     "An unpack is not aligned as its mode needs, so the card drops datums or pairs them with wrong exponents. The "
     "model moves the datums named.",
     "Start at a multiple of 16 bytes in L1.")
RULE(UnpackBurstCrossesFace, "unpack-burst", Warning, Documented, "UNPACR_Regular.md",
     "SrcA takes several rows at once, and a card drops the part of a burst that runs into the next face. The model "
     "writes every row.",
     "Start at the top of a face in SrcA, or do not use the rows past the end of the face.")
RULE(UnpackModes, "unpack-modes", Error, Documented, "UNPACR_Regular.md",
     "The unpacker's settings combine in a way that is undefined. The model applies each as far as it can.",
     "Change the setting that the finding names.")
RULE(UnpackConversion, "unpack-conversion", Error, Documented, "UNPACR_Regular.md",
     "The unpacker has no such conversion to this register file, so the result is undefined. The model keeps the "
     "precision that fits.",
     "Unpack Float32 to Tf32 or Float16_b, or else to Dst. Give any other format as both input and output.")
RULE(UnpackTf32Input, "unpack-tf32-input", Warning, Inferred, "UNPACR_Regular.md; tt-llk cunpack_common.h",
     "The documentation leaves converting Tf32 input undefined, though the vendor's library allows it. The model "
     "reads it as Float32.",
     "Give Float32 as the input format: the bits in L1 are the same.")
RULE(UnpackToDstMode, "unpack-to-dst-mode", Error, Documented, "UNPACR_Regular.md, SrcASrcB.md",
     "An unpack to Dst also transposes, shifts columns or has SRCA_SET_SetOvrdWithAddr set, which is undefined. The "
     "model writes the rows plainly.",
     "Clear Haloize_mode, Shift_amount and SRCA_SET_SetOvrdWithAddr first.")
RULE(HandOverAfterUnpackToDst, "TEN-3868", Error, Documented, "SrcASrcB.md; tt-metal issue 22383",
     "SrcA is handed over straight after an unpack to Dst. Until that happens again, even in a later kernel, the "
     "unpacker fills one bank and hands over the other.",
     "Unpack something to SrcA first, or hand it over with an UNPACR_NOP that clears it.")
RULE(SetdvalidFormat, "setdvalid-format", Warning, Documented, "SETDVALID.md",
     "SETDVALID leaves the bank's implied format unpredictable. The model takes the output format of the latest "
     "unpack, as cards appear to.",
     "Hand the bank over with UNPACR_NOP, or set DISABLE_IMPLIED_SRCA_FMT_Base.",
     Arch::Blackhole)
RULE(ClearOfMatrixBank, "unpack-clears-busy-bank", Error, Documented, "UNPACR_NOP.md",
     "An UNPACR_NOP cleared a bank that the matrix unit still owns, because it waited for the other bank.",
     "Set the instruction's wait mode, so that it waits for its own bank.")
RULE(HandOverOfMatrixBank, "unpack-hands-over-busy-bank", Error, Documented, "UNPACR_NOP_SETDVALID.md",
     "An UNPACR_NOP handed over a bank that the matrix unit still owns, so one hand-over is lost. It does not wait for "
     "the bank.",
     "Put an UNPACR, an UNPACR_NOP that clears the bank, or a STALLWAIT for the bank before it.",
     Arch::Wormhole)
