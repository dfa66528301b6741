RULE(UnpackOutsideL1, "unpack-address", Error, Documented, "UNPACR_Regular.md",
     "An unpack reads outside L1, which is undefined. The model unpacks zeros.",
     "Check the tile's base address, which counts 16-byte words, and the address counters.")
RULE(UnpackRange, "unpack-range", Error, Documented, "UNPACR_Regular.md",
     "The X counters run backwards or past 8,192 bytes, or the rows do not fit in SrcA or SrcB. This is undefined. The "
     "model unpacks nothing.",
     "Set the X range with SETADCXX, and reset the channel 1 counters between tiles.")
RULE(UnpackMisaligned, "unpack-alignment", Error, Documented, "UNPACR_Regular.md",
     "An unpack is not aligned as its mode needs, so the card drops datums or pairs them with wrong exponents. The "
     "model moves the datums named.",
     "Start at a multiple of 16 bytes in L1, and at the top of a face in SrcA.")
RULE(UnpackConversion, "unpack-conversion", Error, Documented, "UNPACR_Regular.md",
     "The unpacker has no such conversion to this register file, so the result is undefined. The model keeps the "
     "precision that fits.",
     "Unpack Float32 to Tf32 or Float16_b, or else to Dst. Give any other format as both input and output.")
RULE(UnpackTf32Input, "unpack-tf32-input", Warning, Inferred, "UNPACR_Regular.md; tt-llk cunpack_common.h",
     "The documentation leaves converting Tf32 input undefined, though the vendor's library allows it. The model "
     "reads it as Float32.",
     "Give Float32 as the input format: the bits in L1 are the same.")
RULE(UnpackToDstMode, "unpack-to-dst-mode", Error, Documented, "UNPACR_Regular.md, SrcASrcB.md",
     "An unpack to Dst also transposes, hands SrcA over or has SRCA_SET_SetOvrdWithAddr set, which is undefined. The "
     "model writes the rows plainly.",
     "Clear Haloize_mode and SRCA_SET_SetOvrdWithAddr first, and hand SrcA over with an UNPACR_NOP that clears it.")
RULE(ClearOfMatrixBank, "unpack-clears-busy-bank", Error, Documented, "UNPACR_NOP.md",
     "An UNPACR_NOP cleared a bank that the matrix unit still owns, because it waited for the other bank.",
     "Set the instruction's wait mode, so that it waits for its own bank.")
