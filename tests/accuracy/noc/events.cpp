// After blackhole-py's k_events.c. With a fifth argument of 1: the median time from a command until its counter moves.
// With more: the time for that many commands back to back.
#include "tests/accuracy/noc/initiator.h"

using namespace probe;

namespace {

constexpr uint32_t time_log = 0x80000;

template <typename Condition>
ALWI void wait_until(Condition holds) {
    for (uint32_t polls_left = 1 << 22; !holds();) {
        if (__builtin_expect(--polls_left == 0, 0)) {
            __builtin_trap();
        }
    }
}

ALWI void wait_for_initiator() {
    wait_until([] { return word_at(initiator, Send) == 0; });
}

ALWI uint32_t fire() {
    fence();
    const uint32_t time = now();
    word_at(initiator, Send) = 1;
    fence();
    return time;
}

[[maybe_unused]] uint32_t median_latency(uint32_t counter) {
    constexpr uint32_t samples = 15, pause = 700;
    uint32_t sorted[samples];
    for (uint32_t sample = 0; sample < samples; ++sample) {
        wait_for_initiator();
        const uint32_t before = word_at(counter);
        const uint32_t start = fire();
        wait_until([&] { return word_at(counter) != before; });
        const uint32_t cycles = now() - start;
        uint32_t at = sample;
        for (; at > 0 && sorted[at - 1] > cycles; --at) {
            sorted[at] = sorted[at - 1];
        }
        sorted[at] = cycles;
        while (now() - start < cycles + pause) {
        }
    }
    return sorted[samples / 2];
}

[[maybe_unused]] uint32_t stream_time(uint32_t counter, uint32_t commands) {
    const uint32_t start = now();
    for (uint32_t command = 0; command < commands; ++command) {
        wait_for_initiator();
        word_at(time_log, command) = fire();
    }
    wait_until([&] { return word_at(counter) >= commands; });
    return now() - start;
}

}  // namespace

void kernel_main() {
#ifdef TRISC_MATH
    const Traffic traffic;
    traffic.program();
    const uint32_t counter = counter_for(traffic.operation);
    const auto commands = get_arg_val<uint32_t>(4);
    report(commands == 1 ? median_latency(counter) : stream_time(counter, commands));
#endif
}
