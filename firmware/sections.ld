/* Code and constants run from L1. Variables live in the core's local RAM, which the host cannot write,
   so start.S copies their first values from L1. */
ENTRY(_start)
GROUP(-lc -lgcc)

PHDRS {
    code PT_LOAD;
    data PT_LOAD;
}

SECTIONS {
    .text : {
        KEEP(*(.text.start))
        *(.text .text.*)
        *(.rodata .rodata.* .srodata .srodata.*)
        . = ALIGN(4);
        __init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        __init_array_end = .;
    } > CODE :code

    /* The stack comes first, so that an overflow leaves the RAM and is reported before it can change a variable. */
    .stack (NOLOAD) : {
        . += (LENGTH(LOCAL_RAM) - MIN(LENGTH(LOCAL_RAM), SIZEOF(.data) + ALIGNOF(.bss) + SIZEOF(.bss)))
             & -MAX(16, MAX(ALIGNOF(.data), ALIGNOF(.bss)));
        __stack_top = .;
    } > LOCAL_RAM :NONE

    .data : ALIGN(4) {
        __data_start = .;
        __global_pointer$ = . + 0x7F0;
        *(.sdata .sdata.* .data .data.*)
        . = ALIGN(4);
        __data_end = .;
    } > LOCAL_RAM AT > CODE :data
    __data_image = LOADADDR(.data);

    /* The rest of the code region is the log of zones.h, which ends with a spare record. */
    __zone_log = ALIGN(__data_image + SIZEOF(.data), 16);
    __zone_log_spare = ORIGIN(CODE) + LENGTH(CODE) - 16;
    ASSERT(__zone_log <= __zone_log_spare, "the program does not fit in its code region")

    .bss (NOLOAD) : ALIGN(4) {
        __bss_start = .;
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(4);
        __bss_end = .;
        *(.noinit .noinit.*)
    } > LOCAL_RAM :NONE

    ASSERT(SIZEOF(.stack) >= 512, "variables leave less than 512 bytes of local RAM for the stack")

    /DISCARD/ : { *(.eh_frame .fini_array) }
}
