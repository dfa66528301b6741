RULE(LowHalfWriteClobbersHighHalf, "TEN-4245", Error, Reported, "MOVB2D.md; tt-llk issue 449",
     "A low-half move in Tf32 style overwrites the high half of each Dst datum too.",
     "Make the move in BF16 style. In a row reduce on Blackhole, give the scaler buffer the format Float16_b; on "
     "Wormhole, configure SrcA as Float32 first. Or avoid the split move, with LLK_FIXED_ROW_REDUCE or without "
     "enforced fp32 accumulation.")
RULE(MoveValidatesWrongRow, "move-validates-wrong-row", Error, Reported, "MOVB2D.md; tt-metal pull request 47311",
     "A move wrote Dst at one width but set valid flags for the configured width. The written rows can read as zero, "
     "and other rows as stale data.",
     "Make Fp32_enabled agree with the move's width, or set debug feature bit 11 around the move.")
RULE(WideReadOfNarrowDst, "wide-read-of-16-bit-dst", Error, Documented, "MOVD2A.md, MOVD2B.md",
     "A Tf32-style or low-half move reads Dst while it is 16 bits wide, which is undefined. The model moves the 16-bit "
     "cells.",
     "Set Fp32_enabled, or unpack to a 16-bit format.")
RULE(Fp16ReadOfFp32Dst, "fp16-read-of-fp32-dst", Warning, Documented, "MOVD2A.md, MOVD2B.md",
     "A move in FP16 style takes the high half of each Float32 in Dst for a Float16, which changes its value.",
     "With a 32-bit Dst, give the operands a format with eight exponent bits, such as Float16_b or Float32.")
RULE(WideReadThroughDebugBit, "wide-read-through-bit-11", Warning, Reported, "MOVD2B.md; tt-llk pull request 919",
     "A move reads 32-bit Dst rows with Fp32_enabled clear, through debug feature bit 11. That is undefined, though "
     "shipped kernels rely on it.",
     "Prefer a sequence that leaves Fp32_enabled set.")
RULE(UnspecifiedLowHalf, "unspecified-low-half", Warning, Inferred, "Dst.md; tt-llk commit 700b5e974",
     "A Dst row's low half is read after a 16-bit write under debug feature bit 11 left it unspecified. The model "
     "keeps the old bits, as cards appear to.",
     "Read low halves before writing high halves, or write them again afterwards.")
RULE(MoveIntoUnownedBank, "move-into-unowned-bank", Warning, Documented, "MOVD2A.md, MOVD2B.md",
     "A move that does not wait for its Src bank uses one that the unpacker owns. The bank has no implied format then, "
     "and cards use SFPU_DEST_FMT_Base instead.",
     "Wait for the bank with STALLWAIT, or set DISABLE_IMPLIED_SRCA_FMT_Base.",
     Arch::Blackhole)
RULE(ReleaseOfUnownedBank, "release-of-unowned-bank", Warning, Documented, "SETRWC.md, CLEARDVALID.md",
     "The matrix unit releases a Src bank that it has not been given. A release does not wait, so the unit can fall out "
     "of step with the unpacker and hang.",
     "Match each release with one hand-over, and wait for the bank with STALLWAIT if nothing has read it.")
RULE(NarrowAccumulationAfterWide, "16-bit-accumulation-after-32-bit", Warning, Documented, "MatrixUnitArithmetic.md",
     "After arithmetic on 32-bit Dst, a 16-bit accumulation on a card can be off by a unit in the accumulator's last "
     "place. The model takes the unpredictable bit as zero.",
     "Keep to one Dst width, or allow for the difference.")
RULE(AddInLaterFidelityPhase, "add-in-later-fidelity-phase", Warning, Documented, "ELWADD.md",
     "ELWADD or ELWSUB runs in a fidelity phase other than 0, which divides the sum by 32, 128 or 4096.",
     "Clear the phase with SETRWC or an address modifier first.")
RULE(UnflushedDenormalOperand, "unflushed-denormal-operand", Warning, Inferred, "MatrixUnitArithmetic.md",
     "Arithmetic meets a denormal while Zero_Flag_disabled_src is set, a case that is not characterised. As in ttsim, "
     "element-wise instructions give SrcB's an implicit one. Otherwise it counts as zero.",
     "Clear Zero_Flag_disabled_src before the arithmetic.")
RULE(UnknownValidFlags, "mvmul-valid-flags", Warning, Inferred, "ZEROACC.md, GAPOOL.md",
     "With a broadcast or an unaligned Dst row, MVMUL can validate other rows than it writes. The model validates "
     "the rows written.",
     "Write the whole block of eight Dst rows first, or align the row and drop the broadcast.")
RULE(UndefinedZeroaccMode, "undefined-zeroacc-mode", Warning, Inferred, "ZEROACC.md",
     "ZEROACC has an undefined mode: 4 to 7 on Blackhole, or reverting on Wormhole. The model ignores that bit.",
     "Use modes 0 to 3, and choose the width with the 32-bit operand.")
RULE(ZeroaccMissesRow, "zeroacc-misses-row", Warning, Documented, "ZEROACC.md",
     "A one-row ZEROACC without its 32-bit operand clears some other row of a 32-bit Dst, and the row it names keeps "
     "its value. A scalar sum over several tiles then counts the earlier ones again.",
     "Set the 32-bit operand. For REDUCE_SCALAR, use slot 0 or define LLK_FIXED_SCALAR_REDUCE.",
     Arch::Blackhole)
RULE(SrcBankReset, "src-bank-reset", Warning, Documented, "CLEARDVALID.md; tt-metal issue 22383",
     "CLEARDVALID's reset drops whatever the unpackers have handed over, and often hangs a card.",
     "Release each bank after its last use instead.")
RULE(MisformedInteger, "misformed-integer", Warning, Documented, "MatrixUnit.md",
     "Integer arithmetic meets a Src datum whose exponent is neither 16 nor 0, which a card scales. The model takes "
     "its sign and magnitude alone.",
     "Unpack both operands as Int8, or clear INT8_math_enabled.")
RULE(ShiftOfUnnamedRows, "shiftxa-rows", Warning, Documented, "SHIFTXA.md",
     "SHIFTXA cannot name its input, and shifts the face of SrcA that the previous matrix instruction addressed.",
     "Do not rely on this: shift with the unpacker or the vector unit.", Arch::Wormhole)
RULE(LegacyMatrixInstruction, "legacy-matrix-instruction", Warning, Documented, "MatrixUnit.md",
     "This convolution or 3x3 pool was disabled in hardware, and acts as if SrcA held zeros. Which Dst rows it "
     "touches is inferred.",
     "Use MVMUL, GAPOOL or GMPOOL.")
RULE(PoolIndexMissing, "pool-index", Warning, Reported, "GMPOOL.md; probed by blackhole-py",
     "A pool asks for the index of the maximum. The documentation describes one, but Blackhole writes none.",
     "Track indices with the vector unit's SFPSWAP.",
     Arch::Blackhole)
RULE(StochasticMatrixRounding, "matrix-stochastic-rounding", Warning, Inferred, "MatrixUnitArithmetic.md",
     "The matrix unit's stochastic rounding is not characterised. The model rounds to nearest, so a card can differ "
     "by a unit in the last place of each 16-bit result.",
     "Clear ALU_ROUNDING_MODE_Fpu_srnd_en for exact results.")
RULE(UnalignedMoveToSrcA, "movb2a-alignment", Error, Documented, "MOVB2A.md",
     "A four-row MOVB2A names a SrcA row that is not a multiple of 4, which is undefined. Cards write from that row "
     "on, and so does the model.",
     "Align the row and the SrcA counter.", Arch::Blackhole)
RULE(SrcTruncated, "src-truncated", Warning, Documented, "MatrixUnit.md, MatrixUnitArithmetic.md",
     "A Src bank holds bits that its configured format lacks, and the matrix unit drops them.",
     "Unless less precision will do, configure the format that the operand was unpacked to, as reconfig_data_format "
     "does.",
     Arch::Wormhole)
RULE(SumOfMinusOneUnit, "sum-of-minus-one-unit", Warning, Documented, "MatrixUnitArithmetic.md",
     "A 32-bit accumulation cancels to minus one unit in its last place, and the result comes out 2^27 times too "
     "large.",
     "Where such cancellation matters, accumulate with the vector unit.", Arch::Wormhole)
RULE(ZeroaccWidenedByDebugBit, "zeroacc-under-bit-11", Warning, Inferred,
     "tt-llk issue 878; tt-metal pull requests 33152 and 46227",
     "With debug feature bit 11 set, a ZEROACC of a 16-bit face clears the 32-bit face of that number. The rows that "
     "it was meant for keep their values, and others are lost.",
     "Set ZEROACC's 32-bit operand and count 32-bit faces, or clear the bit.", Arch::Wormhole)
RULE(ZeroaccClearsSecondRow, "zeroacc-clears-second-row", Warning, Documented, "ZEROACC.md",
     "A one-row ZEROACC of a 32-bit row from 128 on also clears the physical row of that number, which belongs to "
     "another 32-bit row.",
     "Clear whole faces, or keep to rows below 128.", Arch::Wormhole)
