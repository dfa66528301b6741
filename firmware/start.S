# Start code of all five cores: sets up the C++ environment, calls firmware_main, then idles.
    .section .text.start, "ax"
    .globl _start
_start:
#ifndef ARCH_WORMHOLE
    # As tt-metal's firmware does: no instruction fusion (bit 18), and no L0 data cache (bit 3).
    li a0, 1 << 18 | 1 << 3
    .insn i SYSTEM, 2, zero, a0, 0x7c0  # csrs cfg0, a0, which some -march strings lack
#endif

    .option push
    .option norelax
    la gp, __global_pointer$
    .option pop
    la sp, __stack_top

    la a0, __data_start
    la a1, __data_end
    la a2, __data_image
copy_data:
    bgeu a0, a1, 1f
    lw a3, 0(a2)
    sw a3, 0(a0)
    addi a0, a0, 4
    addi a2, a2, 4
    j copy_data

1:  la a0, __bss_start
    la a1, __bss_end
clear_bss:
    bgeu a0, a1, 1f
    sw zero, 0(a0)
    addi a0, a0, 4
    j clear_bss

1:  la s0, __init_array_start
    la s1, __init_array_end
construct:
    bgeu s0, s1, 1f
    lw a0, 0(s0)
    addi s0, s0, 4
    jalr a0
    j construct

1:  call firmware_main
idle:
    j idle
