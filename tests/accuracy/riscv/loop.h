// Times a loop of RISC-V instructions.
#pragma once

#include "api/compute/common.h"

// A function from a number of rounds to the cycles that they take. BODY finds a3 pointing to free L1, a2 holding 1.
#define LOOP(SETUP, BODY, TAIL)                                                                                 \
    [](uint32_t rounds) {                                                                                       \
        uint32_t start = 0, end = 0;                                                                            \
        asm volatile(".option push; .option arch, +a; li t0, 0xFFB121F0; li a2, 1; li a3, 0x100000;" SETUP      \
                     "; fence; lw %0, 0(t0); 90:" BODY                                                          \
                     "; addi %2, %2, -1; bnez %2, 90b; fence; lw %1, 0(t0);"                                    \
                     "j 91f;" TAIL "; 91: .option pop"                                                          \
                     : "=&r"(start), "=&r"(end), "+r"(rounds)                                                   \
                     :                                                                                          \
                     : "t0", "t3", "t4", "t5", "t6", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "ra", "memory"); \
        return end - start;                                                                                     \
    }
#define TIMES(COUNT, CODE) ".rept " #COUNT ";" CODE "; .endr"
#define FOR(VALUES, CODE) ".irp i, " VALUES ";" CODE "; .endr"
#define NOP ".word 0x08000000"
#define ADDDMAREG ".word 0x620F01F1"  // adds 1 to register 60

namespace probe {

using Loop = uint32_t (*)(uint32_t);

// The cycles of 128 rounds in the steady state.
[[gnu::noinline]] inline uint32_t slope(Loop loop) {
    loop(64);
    return loop(192) - loop(64);
}

// The same without the loop's own two instructions.
inline uint32_t net_slope(Loop loop) { return slope(loop) - slope(LOOP("", "", "")); }

}  // namespace probe
