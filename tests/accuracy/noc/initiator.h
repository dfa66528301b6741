// One request initiator of NoC 1, which the firmware leaves alone. The runtime arguments say what it moves.
#pragma once

#include "api/compute/common.h"
#include "tests/accuracy/probe.h"

namespace probe {

using tilesim::firmware::word_at;

constexpr uint32_t initiator = 0xFFB30000;
constexpr uint32_t counters = initiator + 0x200;
enum Word : uint32_t { Source = 0, Destination = 3, Control = 7, Length = 8, LengthHigh = 9, Send = 16 };
enum Operation : uint32_t { Read, Write, PostedWrite, Increment };
constexpr uint32_t payload = 0x100000;

// NoC 1 counts from the opposite corner.
constexpr uint32_t place(uint32_t x, uint32_t y) { return (16 - x) | (11 - y) << 6; }
constexpr uint32_t own_place = place(1, 2);

// All on static virtual channel 1.
constexpr uint32_t control_for(uint32_t operation) {
    return 0x2080 | (operation == Read ? 0 : operation == Increment ? 1 : 2) | (operation == PostedWrite ? 0 : 0x10);
}

// The counter that tells of an operation's end.
constexpr uint32_t counter_for(uint32_t operation) {
    return counters + 4 * (operation == Read ? 2 : operation == Write ? 1 : operation == Increment ? 0 : 11);
}

struct Traffic {
    uint32_t operation = get_arg_val<uint32_t>(0);
    uint32_t target = place(get_arg_val<uint32_t>(1), get_arg_val<uint32_t>(2));
    uint32_t bytes = get_arg_val<uint32_t>(3);

    ALWI void program() const {
        word_at(initiator, Source) = payload;
        word_at(initiator, Destination) = payload;
        const bool fetches = operation == Read || operation == Increment;
        word_at(initiator, Source + 2) = fetches ? target : own_place;
        word_at(initiator, Destination + 2) = fetches ? own_place : target;
        word_at(initiator, Control) = control_for(operation);
        word_at(initiator, Length) = bytes;
    }
};

ALWI void fence() { asm volatile("fence" ::: "memory"); }

// blackhole-py's assembler keeps the address of the register that it has just polled as a base,
// and builds each constant anew.
template <uint32_t word>
ALWI void put(uint32_t base, uint32_t value) {
    asm volatile("sw %z2, %0(%1)" ::"i"(4 * static_cast<int>(word - Send)), "r"(base), "rJ"(value));
}

template <uint32_t value>
ALWI uint32_t constant() {
    uint32_t built = 0;
    asm volatile("li %0, %1" : "=r"(built) : "i"(value));
    return built;
}

// Reads the high word on both sides of the low one, and logs the time in L1.
ALWI uint32_t log_clock(uint32_t slot) {
    uint32_t low = 0;
    asm volatile(
        "li t3, %1\n 1: lw t4, 0(t3)\n lw %0, -8(t3)\n lw t5, 0(t3)\n bne t4, t5, 1b\n sw %0, 0(%2)\n sw t4, 4(%2)"
        : "=&r"(low)
        : "i"(tilesim::firmware::wall_clock_high_register), "r"(slot)
        : "t3", "t4", "t5");
    return low;
}

}  // namespace probe
