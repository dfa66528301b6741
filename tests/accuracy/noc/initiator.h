// One request initiator of NoC 1, which the firmware leaves alone. The runtime arguments say what it moves.
#pragma once

#include "api/compute/common.h"
#include "tests/accuracy/probe.h"

namespace probe {

using tilesim::firmware::word_at;

constexpr uint32_t initiator = 0xFFB30000;
constexpr uint32_t counters = initiator + 0x200;
enum Word : uint32_t { Source = 0, Destination = 3, Control = 7, Length = 8, LengthHigh = 9, Send = 16 };
enum Operation : uint32_t { Read, Write, PostedWrite };
constexpr uint32_t payload = 0x100000;

// NoC 1 counts from the opposite corner.
constexpr uint32_t place(uint32_t x, uint32_t y) { return (16 - x) | (11 - y) << 6; }
constexpr uint32_t own_place = place(1, 2);

// All on static virtual channel 1.
constexpr uint32_t control_for(uint32_t operation) {
    return 0x2080 | (operation == Read ? 0 : 2) | (operation == PostedWrite ? 0 : 0x10);
}

// The counter that tells of an operation's end.
constexpr uint32_t counter_for(uint32_t operation) {
    return counters + 4 * (operation == Read ? 2 : operation == Write ? 1 : 11);
}

struct Traffic {
    uint32_t operation = get_arg_val<uint32_t>(0);
    uint32_t target = place(get_arg_val<uint32_t>(1), get_arg_val<uint32_t>(2));
    uint32_t bytes = get_arg_val<uint32_t>(3);

    ALWI void program() const {
        word_at(initiator, Source) = payload;
        word_at(initiator, Destination) = payload;
        word_at(initiator, Source + 2) = operation == Read ? target : own_place;
        word_at(initiator, Destination + 2) = operation == Read ? own_place : target;
        word_at(initiator, Control) = control_for(operation);
        word_at(initiator, Length) = bytes;
    }
};

ALWI void fence() { asm volatile("fence" ::: "memory"); }

}  // namespace probe
