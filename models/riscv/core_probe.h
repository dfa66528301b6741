#pragma once

#include <array>

#include "models/spec/basics.h"

namespace tilesim {

// A core between two instructions.
struct CorePosition {
    // Registers are numbered as by GDB: x0 to x31, pc, f0 to f31.
    static constexpr unsigned kPc = 32;
    static constexpr unsigned kRegisters = 65;

    Cycle cycle = 0;  // at which the instruction before ended
    uint64_t retired = 0;
    std::array<uint32_t, kRegisters> registers{};

    uint32_t pc() const { return registers[kPc]; }
};

// A debugger's way into a core. It is called only while an observer wants the cores' events.
class CoreProbe {
public:
    virtual ~CoreProbe() = default;

    // Comes before each attempt at an instruction. False has the core wait for its turn first.
    virtual bool before_instruction() = 0;
};

}  // namespace tilesim
