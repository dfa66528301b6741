#pragma once

#include <optional>
#include <string>

#include "models/spec/basics.h"

namespace tilesim {

// Cycles that a job adds before some instructions. Each filter that is given must match.
struct Delay {
    enum class Kind : uint8_t { Core, Store, Thread };
    static constexpr Cycle kMaxCycles = 1'000'000;

    Kind kind = Kind::Core;
    unsigned who = 0;  // a Core, or a thread
    Cycle cycles = 0;
    std::optional<uint32_t> pc;
    std::string file;  // how its path ends
    unsigned line = 0;
    std::string instruction;  // a Tensix mnemonic
    uint64_t occurrence = 0;  // from 1; 0 stands for every one
    std::string kernel;
    std::optional<Coordinate> worker;  // else every core
    std::string origin;

    // As a job writes it.
    std::string json() const;
};

}  // namespace tilesim
