#pragma once

#include <bitset>
#include <string>
#include <string_view>
#include <vector>

#include "models/isa/tensix.h"

namespace tilesim::fuzz {

// One thing that a thread, or its core, does. Steps run one after another, whichever threads they belong to.
struct Step {
    enum class Kind : uint8_t {
        Push,     // the Tensix instruction `value`
        Store,    // `value` to the register at `address`
        Capture,  // the register at `address` to the L1 word at `value`
    };

    Kind kind = Kind::Push;
    uint8_t thread = 0;
    Unit unit = Unit::Invalid;  // where the work happens; for MOP and REPLAY, that of their expansion
    bool joined = false;        // means nothing without the step before it
    uint32_t address = 0;
    uint32_t value = 0;
    std::string_view routine;  // names the fixed sequence that the step is part of, if any
};

struct Area {
    uint32_t address;
    std::string_view name;
};

struct Program {
    static constexpr uint32_t kMemoryAddress = 0x80000;

    Arch arch{};
    std::vector<Step> steps;
    std::vector<uint8_t> memory;  // inputs and outputs alike: all of it is compared afterwards
    std::vector<Area> areas;      // of the memory, by address
};

using OpcodeSet = std::bitset<256>;

// Leaves out fixed routines, so that an instruction counts only where it was drawn.
OpcodeSet opcodes_in(const Program& program);

// One line for each step, or for each fixed routine.
std::string listing_of(const Program& program);

// These take an address in the program's memory.
const Area& area_at(const Program& program, uint32_t address);
std::string describe_address(const Program& program, uint32_t address);

}  // namespace tilesim::fuzz
