// A whole program for one RISC-V core. It scrambles a tile of words with arithmetic, branches and a table in local RAM.
#include <stdint.h>  // NOLINT(modernize-deprecated-headers): there is no C++ library

// The linker places these in L1.
extern "C" uint32_t words[1024];
extern "C" const uint32_t passes;
extern "C" volatile uint32_t done;

// The stack fits the smallest local RAM.
asm(".globl _start; _start: li sp, 0xFFB00800; call scramble; j .");

extern "C" void scramble() {
    constexpr uint32_t entries = 64;
    uint32_t table[entries];
    for (uint32_t entry = 0; entry < entries; ++entry) {
        table[entry] = words[entry] + entry;
    }
    uint32_t state = 1;
    for (uint32_t pass = 0; pass < passes; ++pass) {
        for (uint32_t& word : words) {
            state = (state ^ word) * 0x9E3779B1;
            state ^= state >> 15;
            uint32_t& entry = table[state % entries];
            if (entry < state) {
                entry += state >> 3;
            } else {
                state -= entry << 5;
            }
            word = state;
        }
    }
    asm volatile("" ::: "memory");
    done = 1;
}
