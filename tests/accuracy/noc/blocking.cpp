// After blackhole-py's riscv_noc_packet_latency.py: 256 transfers, each programmed in full and waited for. With a fifth
// argument of 1, after its riscv_noc_dependency_latency.py: one read between two 64-bit readings of the clock.
#include "tests/accuracy/noc/initiator.h"

using namespace probe;

namespace {

template <Operation operation>
ALWI void transfer(const Traffic& traffic, uint32_t& count) {
    const uint32_t base = constant<initiator + 4 * Send>();
    asm volatile("1: lw t4, 0(%0)\n bnez t4, 1b" ::"r"(base) : "t4");
    put<Control>(base, constant<control_for(operation)>());
    put<Destination>(base, payload);
    put<Destination + 1>(base, 0);
    put<Destination + 2>(base, operation == Read ? own_place : traffic.target);
    put<Source>(base, payload);
    if constexpr (operation == Read) {
        put<Source + 1>(base, 0);
        put<Source + 2>(base, traffic.target);
    }
    put<Length>(base, traffic.bytes);
    put<LengthHigh>(base, 0);
    put<Send>(base, constant<1>());
    asm volatile("addi %0, %0, 1\n li t3, %1\n 1: lw t4, 0(t3)\n bltu t4, %0, 1b\n fence"
                 : "+r"(count)
                 : "i"(counter_for(operation))
                 : "t3", "t4");
}

template <Operation operation>
uint32_t loop_time(const Traffic traffic) {
    uint32_t count = 0;
    const uint32_t start = now();
    while (count < 256) {
        asm volatile("beqz %0, 1f\n j 1f\n 1:" ::"r"(traffic.bytes));  // its loop tests at the top
        transfer<operation>(traffic, count);
    }
    return now() - start;
}

// The last of four, as the first pays for the instruction cache.
[[maybe_unused]] uint32_t single_read_time(const Traffic traffic) {
    constexpr uint32_t log = 0x150000;
    uint32_t cycles = 0;
#pragma GCC unroll 1
    for (uint32_t count = 0; count < 4;) {
        const uint32_t start = log_clock(log);
        transfer<Read>(traffic, count);
        cycles = log_clock(log + 16) - start;
    }
    return cycles;
}

}  // namespace

void kernel_main() {
#ifdef TRISC_MATH
    const Traffic traffic;
    traffic.program();
    report(get_arg_val<uint32_t>(4) == 1 ? single_read_time(traffic)
           : traffic.operation == Read   ? loop_time<Read>(traffic)
                                         : loop_time<Write>(traffic));
#endif
}
