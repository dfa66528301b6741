// After tt-sim's nocbench: 64 calls that do what tt-metal's noc_async_write does, and a barrier. With a fifth argument
// of 1, the figure is how much longer they take than the same to the next tile of the column.
#include "tests/accuracy/noc/initiator.h"

using namespace probe;

namespace {

[[maybe_unused, gnu::noinline]] uint32_t burst_time(const Traffic traffic) {
    constexpr uint32_t writes = 64;
    const uint32_t goal = word_at(counter_for(Write)) + writes;
    const uint32_t start = now();
    for (uint32_t write = 0; write < writes; ++write) {
        while (word_at(initiator, Send) != 0) {
        }
        word_at(initiator, Control) = control_for(Write);
        word_at(initiator, Source) = payload;
        word_at(initiator, Destination) = payload;
        word_at(initiator, Destination + 1) = 0;
        word_at(initiator, Destination + 2) = traffic.target;
        word_at(initiator, Length) = traffic.bytes;
        word_at(initiator, Send) = 1;
    }
    while (word_at(counter_for(Write)) != goal) {
    }
    fence();
    return now() - start;
}

}  // namespace

void kernel_main() {
#ifdef TRISC_MATH
    Traffic traffic;
    traffic.program();
    burst_time(traffic);  // fills the instruction cache
    const uint32_t cycles = burst_time(traffic);
    traffic.target = place(1, 3);
    report(cycles - (get_arg_val<uint32_t>(4) == 1 ? burst_time(traffic) : 0));
#endif
}
