// Loops of RISC-V instructions, as blackhole-py's probes and tt-sim's riscvbench time them.
#include "tests/accuracy/probe.h"
#include "tests/accuracy/riscv/loop.h"

namespace {

using namespace probe;

// Sixteen loads into eight registers in turn, STEP bytes apart.
#define LOADS(STEP) \
    ".set at, 0;" TIMES(2, FOR("t3, t4, t5, t6, a4, a5, a6, a7", "lw \\i, at(a3); .set at, at + " #STEP))
// One clock reading, then CODE, then another.
#define BETWEEN_READINGS(CODE)                                                           \
    [] {                                                                                 \
        uint32_t start = 0, end = 0;                                                     \
        for (int pass = 0; pass < 2; ++pass) {                                           \
            asm volatile("li t0, 0xFFB121F0; fence; lw %0, 0(t0);" CODE "; lw %1, 0(t0)" \
                         : "=&r"(start), "=&r"(end)                                      \
                         :                                                               \
                         : "t0", "t3");                                                  \
        }                                                                                \
        return end - start;                                                              \
    }()

// Four rounds of code that has not run before, between that probe's ways of recording the time.
#define COLD(COUNT)                                                                                                 \
    [] {                                                                                                            \
        asm volatile("li t3, 4; li t5, 0xFFB121F0; lw t6, 0(t5); li t5, 0x100FC0; sw t6, 0(t5);"                  \
                     "1:" TIMES(COUNT, "addi t4, t4, 1") "; addi t3, t3, -1; bnez t3, 1b; fence;"                 \
                     "li t5, 0xFFB121F0; lw t6, 0(t5); li t5, 0x100FC4; sw t6, 0(t5); fence"                      \
                     :                                                                                            \
                     :                                                                                            \
                     : "t3", "t4", "t5", "t6", "memory"); \
        return tilesim::firmware::word_at(0x100FC4) - tilesim::firmware::word_at(0x100FC0);                         \
    }()

// Under tt-metal's settings, which our firmware has made.
uint32_t run_riscvbench(uint32_t which) {
    switch (which) {
        case 1: return net_slope(LOOP("li a3, 0x12345678; li a2, 3", TIMES(64, "divu a1, a3, a2"), ""));
        case 2:
            return net_slope(LOOP("mv a1, a3;" TIMES(63, "addi a4, a1, 16; sw a4, 0(a1); mv a1, a4") "; sw a3, 0(a1)",
                                  TIMES(64, "lw a1, 0(a1)"), ""));
        case 3: return net_slope(LOOP("addi a1, sp, -16; sw a1, 0(a1)", TIMES(64, "lw a1, 0(a1)"), ""));
        case 4: return net_slope(LOOP("", TIMES(16, "lw a4, 0(a3); lw a5, 16(a3); lw a6, 32(a3); lw a7, 48(a3)"), ""));
        case 5: return net_slope(LOOP("", TIMES(16, FOR("0, 16, 32, 48", "sw a2, \\i(a3)")), ""));
        case 6: return net_slope(LOOP("", TIMES(32, "sw a2, 0(a3); sw a2, 4(a3)"), ""));
        case 7: return net_slope(LOOP("", TIMES(64, "beq a2, a2, 1f; 1:"), ""));
        case 8: return net_slope(LOOP("", TIMES(1280, "addi a1, a1, 1"), ""));
        default: return net_slope(LOOP("", TIMES(2048, "addi a1, a1, 1"), ""));
    }
}

#ifdef ARCH_WORMHOLE
// More of riscvbench. Blackhole's cold-cache rows depend on where their code lies, so these stay out of its program.
uint32_t run_chips_own(uint32_t which) {
    switch (which) {
        case 101: return net_slope(LOOP("", TIMES(16, FOR("a4, a5, a6, a7", "mul \\i, a3, a2")), ""));
        case 102: return net_slope(LOOP("", TIMES(64, "bne a2, a2, 1f; 1:"), ""));
        default: return net_slope(LOOP("", TIMES(64, ADDDMAREG), ""));
    }
}
#else
// Under blackhole-py's: the L0 data cache and fusion are on.
uint32_t run_chips_own(uint32_t which) {
    asm volatile("csrc 0x7c0, %0" : : "r"(1 << 18 | 1 << 3));
    switch (which) {
        case 101: return slope(LOOP("", TIMES(16, "mul a1, a1, a2"), ""));
        case 102: return net_slope(LOOP("li a3, 0xfff; li a2, 3", TIMES(16, "divu a1, a3, a2"), ""));
        case 103: return slope(LOOP("", TIMES(16, "csrr a1, cycle"), ""));
        case 104: return slope(LOOP("sw zero, 0(a3)", TIMES(16, "lw t3, 0(a3); add a3, a3, t3"), ""));
        case 105: return slope(LOOP("", LOADS(16), ""));
        case 106:
            return slope(LOOP("mv a3, t0", TIMES(16, "lw t3, 0(a3); andi t4, t3, 0; add a3, a3, t4"), "")) -
                   slope(LOOP("", TIMES(16, "andi t4, t3, 0; add a3, a3, t4"), ""));
        case 107: return slope(LOOP("mv a3, t0", LOADS(0), ""));
        case 108: return slope(LOOP("", TIMES(8, "sw a2, 0(a3); sw a2, 8(a3)"), ""));
        case 109:
            return slope(LOOP("", FOR("0, 16, 32, 48, 64, 80, 96, 112", "sw a2, \\i(a3); sw a2, \\i + 4(a3)"), ""));
        case 110: return slope(LOOP("", TIMES(8, "sw a2, 0(a3); fence"), ""));
        case 111: return slope(LOOP("", TIMES(4, FOR("0, 16, 32, 48", "sw a2, \\i(a3)") "; fence"), ""));
        case 112: return slope(LOOP("", TIMES(8, "lw t3, 0(a3); fence"), ""));
        case 113: return slope(LOOP("sw a3, 0(a3); mv a1, a3", TIMES(16, "sw a2, 64(a3); lw a1, 0(a1)"), ""));
        case 114: return slope(LOOP("mv a1, a3", TIMES(16, "sw a1, 0(a1); lw a1, 0(a1)"), ""));
        case 115:
            return slope(LOOP("csrsi 0x7c0, 1; sw a3, 0(a3); mv a1, a3", TIMES(16, "sw a2, 64(a3); lw a1, 0(a1)"), ""));
        case 116: return slope(LOOP("sw a3, 0(a3); mv a1, a3", TIMES(16, "amoadd.w a1, zero, (a1)"), ""));
        case 117: return BETWEEN_READINGS("csrr t3, cycle");
        case 118: return slope(LOOP("li t3, 0xFFE80004; lw t3, 0(t3)", TIMES(16, NOP), ""));
        case 119:
            return slope(LOOP("li a5, 4; li a7, 4",
                              "addi a5, a5, -1; seqz t3, a5; mul t4, t3, a7; add a5, a5, t4;"
                              "bnez t3, 1f; addi a6, a6, 1; 1:",
                              ""));
        case 120:
            return slope(LOOP("li a4, 12", "auipc t3, 0; add t3, t3, a4; jr t3; addi a6, a6, 1; xori a4, a4, 28", ""));
        case 121: return slope(LOOP("", TIMES(16, "jal 50f"), "50: addi a6, a6, 1; ret"));
        case 122: return COLD(32);
        default: return COLD(1024);
    }
}
#endif

}  // namespace

void kernel_main() {
#ifdef TRISC_MATH
    const uint32_t which = get_arg_val<uint32_t>(0);
    probe::report(which < 100 ? run_riscvbench(which) : run_chips_own(which));
#endif
}
