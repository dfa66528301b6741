RULE(StaleVectorOperand, "stale-vector-operand", Error, Documented, "SFPMAD.md, SFPSWAP.md",
     "A vector instruction reads an LReg one cycle after a two-cycle instruction wrote it, and gets the old value. "
     "Wormhole never stalls for this, and Blackhole's stall misses some cases.",
     "Put an SFPNOP or an unrelated instruction between the two.")
RULE(StaleMacroOperand, "stale-macro-operand", Warning, Documented, "SFPLOADMACRO.md",
     "An LReg is read one cycle after a two-cycle instruction wrote it. Nothing stalls for what SFPLOADMACRO "
     "schedules, so the reader gets the old value.",
     "Unless the old value is wanted, lengthen the reader's delay by one.")
RULE(VectorInstructionDiscarded, "vector-instruction-discarded", Error, Documented, "SFPLOADMACRO.md",
     "A vector instruction reaches its sub-unit in the same cycle as one that SFPLOADMACRO scheduled, and is dropped.",
     "Move it to a cycle in which the sub-unit is free, or let the macro drain with SFPNOPs.")
RULE(MacroConflict, "macro-conflict", Warning, Documented, "SFPLOADMACRO.md, SFPSHFT2.md",
     "SFPLOADMACRO makes instructions meet that share hardware, which is undefined. The model runs them all.",
     "Change a delay. Of a simple and a round instruction in one cycle, exactly one must write LReg 16.")
RULE(VectorConfigNotSettled, "vector-config-not-settled", Warning, Documented, "SFPCONFIG.md, SFPLOADMACRO.md",
     "An instruction depends on what SFPCONFIG changed in the cycle before, and may see either value. The model gives "
     "it the new one.",
     "Put an SFPNOP after the SFPCONFIG.")
RULE(FlagStackMisused, "flag-stack-misused", Error, Documented, "VectorUnit.md",
     "The vector unit's flag stack is pushed when full, or popped or changed when empty, and its pointer wraps. Or on "
     "Wormhole a full one is peeked at, which overwrites its bottom.",
     "Pair each SFPPUSHC with an SFPPOPC, and nest at most eight conditions.")
RULE(ReservedVectorMode, "reserved-vector-mode", Warning, Documented, "SFPMOV.md, SFPSHFT.md, SFPMUL24.md and others",
     "A vector instruction has a mode or operand that the architecture reserves. The model does what present silicon "
     "does.",
     "Use a documented mode.")
RULE(UndefinedVectorMode, "undefined-vector-mode", Error, Documented, "SFPLOADI.md, SFPLOADMACRO.md",
     "A vector instruction, or a step of a macro's sequence, has an undefined mode. The model skips it.",
     "Use a documented mode.")
RULE(LoadOfUndefinedRow, "load-of-undefined-row", Warning, Documented, "ZEROACC.md",
     "The vector unit loads a Dst row that ZEROACC left undefined. The model reads zeros.",
     "Write the row first, unless those lanes are thrown away.")
RULE(LoadBeforeMatrixWrite, "load-before-matrix-write", Error, Documented, "SFPLOAD.md",
     "The vector unit loads Dst rows that a matrix instruction is still writing. The documentation says that it can "
     "read the old data. A card that was probed held the load back, as the model does.",
     "Put three unrelated instructions between the two, or a STALLWAIT for the matrix unit.")
RULE(SeedStillOnItsWay, "seed-still-on-its-way", Warning, Documented, "VectorUnit.md",
     "The vector unit draws random bits before a new seed has reached every lane. The other lanes draw from their old "
     "state.",
     "Wait 800 cycles after writing PRNG_SEED.")
RULE(MatrixOvertakesVectorStore, "matrix-overtakes-vector-store", Warning, Documented, "Dst.md",
     "A matrix instruction can reach Dst before an earlier SFPSTORE: one that a macro has yet to make, or one just "
     "before it that waits for a multiply-add or for its half of Dst. On a card it may read old rows, or its write "
     "may be lost.",
     "Let macros drain first, and put an instruction after the store. Or use a STALLWAIT for the vector unit.",
     Arch::Blackhole)
RULE(InstructionMeetsShuffle, "instruction-meets-shuffle", Error, Documented, "SFPSHFT2.md",
     "A one-cycle vector instruction directly follows an SFPSHFT2 that moves lanes, which is undefined. The model runs "
     "both.",
     "Put an SFPNOP after the SFPSHFT2.", Arch::Wormhole)
RULE(LaneShiftLeaks, "lane-shift-leaks", Warning, Documented, "SFPSHFT2.md",
     "SFPSHFT2 shifts in what its last rotation carried round, in place of zero.",
     "Rotate LReg 9 into LReg 9 first.", Arch::Wormhole)
