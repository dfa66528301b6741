RULE(IllegalInstruction, "illegal-instruction", Error, Documented, "BabyRISCV/README.md",
     "The word is no instruction, so what the card does is undefined. The model stops a core there; a Tensix thread "
     "skips the word.",
     "Look for a wild jump or overwritten code, and compile without compressed instructions.")
RULE(UnmappedAccess, "unmapped-access", Error, Documented, "BabyRISCV/README.md, memory map",
     "The address is not mapped for this core, or not for this kind of access. The model stops the core.",
     "Check the pointer, the stack's depth, and which core runs this code.")
RULE(MisalignedAccess, "misaligned-access", Error, Documented, "BabyRISCV/MemoryOrdering.md",
     "The cores do not fault on a misaligned access. They round the address down.", "Align the data to its size.")
RULE(CoreHalted, "core-halted", Error, Documented, "BabyRISCV/InstructionSet.md",
     "An ebreak or ecall paused the core until a debugger resumes it.", "Look for a failed assertion or a trap here.")
RULE(ConfigIndexOutOfRange, "config-index", Error, Documented, "WRCFG.md, RDCFG.md, RMWCIB.md, SETC16.md",
     "The configuration index is out of range, which is undefined. The model ignores the instruction, except that "
     "on Wormhole RDCFG gives 0 and SETC16 takes the index modulo 64, as cards do.",
     "Use the field's ADDR32 constant. SETC16 takes thread fields, and the other instructions take shared ones.")
RULE(SemaphoreSaturated, "semaphore-saturated", Warning, Documented, "SEMGET.md, SEMPOST.md",
     "A semaphore was decremented at 0 or incremented at 15, so the change was dropped.",
     "Pair each get with an earlier post.")
RULE(ExpanderInstructionAtGate, "nested-expansion", Error, Documented, "MOPExpander.md, REPLAY.md",
     "A MOP or REPLAY got past its expander, which is undefined. The model skips it.",
     "Keep MOP out of MOP templates, and both MOP and REPLAY out of the replay buffer.")
RULE(EmptyMop, "empty-mop", Error, Documented, "BabyRISCV/PushTensixInstruction.md",
     "The MOP expands to nothing, which can leave it tracked for ever and stall the core. The model drops it.",
     "Program the template before the MOP, and skip the MOP when a loop count is zero.", Arch::Blackhole)
RULE(CounterNotModelled, "counter-not-modelled", Warning, Documented, "tt-llk's performance_counters/hardware_reference.md",
     "A performance counter was read whose signal the model lacks, or no source explains. It reads as 0.",
     "Use the counters that docs/counters.md lists, or tilesim profile.")
RULE(UndefinedOperand, "undefined-operand", Error, Documented, "BITWOPDMAREG.md, STOREREG.md, LOADIND.md, Mover.md",
     "An operation or address is outside what the scalar unit or the mover defines. The model ignores the request.",
     "Check the operation number and the addresses.")
RULE(DstAccessFormat, "dst-access-format", Error, Documented, "Dst.md, RISCV access",
     "The size of a core's access to Dst does not suit the format chosen for it, which is undefined.",
     "Set RISC_DEST_ACCESS_CTRL's fmt first, and access one datum at a time from TRISC0 and TRISC1.",
     Arch::Blackhole)
RULE(ForeignInstruction, "foreign-instruction", Error, Documented, "BabyRISCV/README.md; tt-llk's assembly.yaml",
     "The instruction exists on Blackhole but not on Wormhole, so what the card does is undefined. The model stops a "
     "core there; a Tensix thread skips the word.",
     "Compile for Wormhole: RV32IM, with that chip's instruction macros.", Arch::Wormhole)
RULE(InstructionRamInUse, "instruction-ram-in-use", Error, Documented, "BabyRISCV/InstructionRAM.md",
     "The mover writes NCRISC's instruction RAM while NCRISC runs from it, which can corrupt it. The model copies the "
     "bytes intact.",
     "Hold NCRISC in reset, or keep it in code in L1, until the mover has finished.", Arch::Wormhole)
RULE(WaitForgotten, "wait-forgotten", Warning, Documented, "SEMWAIT.md",
     "A SEMWAIT passes the gate while an earlier wait's conditions are unmet, and takes its place. What the earlier "
     "wait blocked can then start too soon.",
     "Add STALL_SYNC to the block mask of the earlier wait.", Arch::Wormhole)
RULE(RdcfgDropped, "rdcfg-dropped", Error, Documented, "RDCFG.md",
     "Two threads issue RDCFG in one cycle, and only one of them takes effect. The model drops the higher thread's.",
     "Put RDCFG between ATGETM and ATRELM, or use it from one thread alone.", Arch::Wormhole)
RULE(MoverQueueOverrun, "mover-queue-overrun", Error, Documented, "TDMA-RISC.md",
     "A third command with parameters joins the mover's queue, which has room for the parameters of two and does not "
     "wait. The result is undefined. The model runs all three.",
     "Follow each command that has parameters with the empty command 0x80000089.", Arch::Wormhole)
RULE(LoadDuringTtsync, "load-during-ttsync", Error, Documented, "BabyRISCV/TTSync.md",
     "A core loads from a semaphore, PC buffer or mailbox while its TTSync load is unfinished, which can give a wrong "
     "value or hang it. The model gives the right value.",
     "Use the result of the TTSync load before the next load.", Arch::Wormhole)
