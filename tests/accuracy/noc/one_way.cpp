// After blackhole-py's riscv_noc_dependency_latency.py, riscv_noc_mcast_one_way_latency.py and
// riscv_noc_mcast_vc_linked.py: one tile sends packets that end in a count, and the next logs when it sees each.
// The packets are posted, which leaves the firmware's count of acknowledgements alone.
#include "tests/accuracy/noc/initiator.h"

using namespace probe;

namespace {

enum Role : uint32_t { FromSetUp, FromCommand, Period, Receiver };

constexpr uint32_t rounds = 8;
constexpr uint32_t count_word = payload + 16384 - 4;
constexpr uint32_t sent_log = 0x150000, seen_log = 0x151000;
constexpr uint32_t receiver = 2 | 2 << 6;
constexpr uint32_t posted_write = 0x2082, posted_broadcast = 0xA0A2, linked = 0x40, reserves = 0x100;

// The third initiator, which the firmware does not use.
constexpr uint32_t base_of(uint32_t noc) { return 0xFFB21000 + 0x10000 * noc + 4 * Send; }

ALWI void send(uint32_t base, uint32_t control, uint32_t places, uint32_t first, uint32_t bytes) {
    asm volatile("mv t3, %0\n 1: lw t4, 0(t3)\n bnez t4, 1b" ::"r"(base) : "t3", "t4");
    put<Control>(base, control);
    put<Source>(base, first);
    put<Destination>(base, first);
    put<Destination + 1>(base, 0);
    put<Destination + 2>(base, places);
    put<Length>(base, bytes);
    put<LengthHigh>(base, 0);
    put<Send>(base, constant<1>());
}

// When the receiver saw the last packet.
uint32_t fetch_last_seen() {
    constexpr uint32_t base = base_of(1), last = seen_log + 16 * (rounds - 1);
    while (word_at(last) == 0) {
        const uint32_t before = word_at(counter_for(Read));
        put<Control>(base, control_for(Read));
        put<Source>(base, last);
        put<Source + 2>(base, receiver);
        put<Destination>(base, last);
        put<Destination + 2>(base, 1 | 2 << 6);
        put<Length>(base, 4);
        put<Send>(base, 1);
        while (word_at(counter_for(Read)) == before) {
        }
        fence();
    }
    return word_at(last);
}

template <Role role>
uint32_t send_all() {
    const auto noc = get_arg_val<uint32_t>(1), last_column = get_arg_val<uint32_t>(2);
    const auto bytes = get_arg_val<uint32_t>(4), depth = get_arg_val<uint32_t>(5);
    const uint32_t base = base_of(noc), first = count_word + 4 - bytes;
    const uint32_t control = last_column == 0 ? posted_write : posted_broadcast | get_arg_val<uint32_t>(3) * reserves;
    const uint32_t places = last_column == 0 ? receiver : receiver << 12 | last_column | 2 << 6;
    const uint32_t sent_counter = counter_for(PostedWrite) - 0x10000 * (1 - noc);
    uint32_t sent = word_at(sent_counter), start = 0, period = 0;
#pragma GCC unroll 1
    for (uint32_t round = 1; round <= rounds; ++round) {
        if constexpr (role == FromSetUp) {
            start = log_clock(sent_log);
        }
        word_at(count_word) = round;
        fence();
        if constexpr (role == Period) {
            const uint32_t time = log_clock(sent_log);
            period = time - start;
            start = time;
            for (uint32_t packet = 1; packet < depth; ++packet) {
                send(base, control | linked, places, first, bytes);
            }
        }
        send(base, control, places, first, bytes);
        if constexpr (role == FromCommand) {
            start = log_clock(sent_log);
        }
        for (sent += depth; word_at(sent_counter) < sent;) {
        }
        const uint32_t end = log_clock(sent_log + 16);
        while (role != Period && now() - end < 1000) {
        }
    }
    return role == Period ? period : fetch_last_seen() - start;
}

[[maybe_unused]] void receive_all() {
#pragma GCC unroll 1
    for (uint32_t round = 1; round <= rounds; ++round) {
        asm volatile("1: lw t4, 0(%0)\n beq t4, %1, 2f\n addi t5, t5, 1\n j 1b\n 2:" ::"r"(count_word), "r"(round)
                     : "t4", "t5");
        log_clock(seen_log + 16 * (round - 1));
    }
}

}  // namespace

void kernel_main() {
#ifdef TRISC_MATH
    switch (get_arg_val<uint32_t>(0)) {
        case FromSetUp: return report(send_all<FromSetUp>());
        case FromCommand: return report(send_all<FromCommand>());
        case Period: return report(send_all<Period>());
        default: receive_all();
    }
#endif
}
