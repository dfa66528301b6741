INCLUDE memory.ld
REGION_ALIAS("CODE", NCRISC_CODE);
REGION_ALIAS("LOCAL_RAM", MOVER_RAM);

/* As under tt-metal, NCRISC runs from its instruction RAM. Loads cannot reach that, so constants stay in L1. */
MEMORY { INSTRUCTION_RAM (rx) : ORIGIN = 0xFFC00000, LENGTH = 16K }
PHDRS { instructions PT_LOAD; }
SECTIONS {
    .instructions : {
        KEEP(*(.text.start))
        *(.text .text.*)
        . = ALIGN(16);
    } > INSTRUCTION_RAM AT > CODE :instructions
}
INCLUDE sections.ld
