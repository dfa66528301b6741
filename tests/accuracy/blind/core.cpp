// The blind rows' loops of RISC-V instructions. The arguments are the row's number and how many cores run it.
#include "firmware/thread.h"
#include "tests/accuracy/probe.h"
#include "tests/accuracy/riscv/loop.h"

namespace {

using namespace probe;

#define COUNT "addi a1, a1, 1"

uint32_t measure(uint32_t row) {
    if (row <= 4) {  // blackhole-py runs with the L0 data cache and fusion on
        asm volatile("csrc 0x7c0, %0" : : "r"(1 << 18 | 1 << 3));
    }
    switch (row) {
        case 1: return slope(LOOP("li a3, 0xffff; li a2, 3", TIMES(16, "divu a1, a3, a2"), ""));
        case 2: return slope(LOOP("", TIMES(8, "bne zero, zero, 89f;" COUNT), "89: nop"));
        case 3:  // with the cache's random flushes off
            return slope(LOOP("li t3, 1 << 24; csrs 0x7c0, t3; addi a1, a3, 16; sw a1, 0(a3); sw a3, 0(a1)",
                              TIMES(16, "lw a1, 0(a1)"), ""));
        case 4: return slope(LOOP("", TIMES(4, "beq zero, zero, 1f;" COUNT "; 1: ;" TIMES(3, COUNT)), ""));
        case 14: return net_slope(LOOP("", TIMES(64, "xori a1, a1, 1; bne a2, a2, 1f; 1:"), ""));
        case 15: return net_slope(LOOP("", TIMES(16, TIMES(4, NOP) ";" TIMES(16, COUNT)), ""));
        default: return net_slope(LOOP("addi a1, sp, -16", TIMES(64, "sw a2, 0(a1)"), ""));
    }
}

}  // namespace

void kernel_main() {
    constexpr uint32_t rank = (4 - tilesim::firmware::this_thread) % 3;  // math, unpack, pack
    if (rank >= get_arg_val<uint32_t>(1)) {
        return;
    }
    const uint32_t cycles = measure(get_arg_val<uint32_t>(0));
    if constexpr (rank == 0) {
        report(cycles);
    }
}
