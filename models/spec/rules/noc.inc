RULE(NocMisaligned, "noc-alignment", Error, Documented, "NoC/Alignment.md",
     "The source and destination of a NoC transfer are not equally aligned, so the card moves other bytes. The model "
     "moves the bytes named.",
     "Give both addresses the same remainder: modulo 64 for a read from DRAM (32 on Wormhole), and modulo 16 otherwise.")
RULE(NocBadRequest, "noc-request", Error, Documented, "NoC/MemoryMap.md",
     "A NoC request is empty, reaches outside its memory, or is of a kind that its target does not take. The model "
     "completes it without moving data.",
     "Check the length and both addresses. Atomics work on L1 alone, and reads cannot be broadcast.")
RULE(NocInitiatorBusy, "noc-initiator-busy", Error, Documented, "NoC/MemoryMap.md",
     "A request initiator was written before its last request had set out, so the card may send a mixture of the two. "
     "The model sends each as it was when started.",
     "Wait for NOC_CMD_CTRL to read 0, and give each initiator to one core.")
RULE(NocLinkedElsewhere, "noc-linked", Error, Documented, "NoC/MemoryMap.md",
     "A request that follows a linked one has another destination or virtual channel, which hangs the card's NoC. The "
     "model sends it.",
     "End the transaction with an unlinked request to the same destination before this NoC sends anything else.")
RULE(NocBadChannel, "noc-virtual-channel", Error, Documented, "NoC/MemoryMap.md",
     "A request names a static virtual channel of the wrong class, which can deadlock the card's NoC. The model sends "
     "it.",
     "Use channels 0 to 3 for unicast, and 4 or 5 for broadcast.")
RULE(NocNoReceiver, "noc-no-receiver", Warning, Inferred, "NoC/MemoryMap.md",
     "A broadcast reaches no tile, so nothing acknowledges it.",
     "Check the rectangle. The sender is left out unless it asks for loopback.")
RULE(NocInlineToL1, "noc-inline-write", Warning, Documented, "BlackholeA0/NoC/MemoryMap.md",
     "An inline write goes to L1, which can hang Blackhole's NoC. The model carries it out.",
     "Write the word from L1 instead, or aim it at a stream register.")
RULE(NocFifoOverflow, "noc-fifo-overflow", Error, Documented, "BlackholeA0/NoC/MemoryMap.md",
     "A request was started while its initiator's FIFO was full, so it is never sent.",
     "Check CMD_BUF_AVAIL before each request.")
