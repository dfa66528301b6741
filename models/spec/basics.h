#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "models/spec/arch.h"

namespace tilesim {

using Cycle = uint64_t;
// Later than any run, yet with room to add latencies and to pack an actor's number below it.
constexpr Cycle kNever = Cycle{1} << 58;

// The RISC-V cores of a tile. Host stands for whatever reaches the tile from outside.
enum class Core : uint32_t { Brisc, Trisc0, Trisc1, Trisc2, Ncrisc, Host };
constexpr unsigned kCoreCount = 5;

// Tensix threads are numbered. By convention 0 unpacks, 1 does the math and 2 packs.
constexpr unsigned kThreadCount = 3;

// The Tensix thread that a TRISC feeds.
constexpr unsigned thread_of(Core trisc) { return static_cast<unsigned>(trisc) - static_cast<unsigned>(Core::Trisc0); }

constexpr std::string_view name_of(Core core) {
    constexpr std::array<std::string_view, 6> kNames = {"brisc", "trisc0", "trisc1", "trisc2", "ncrisc", "host"};
    return kNames[static_cast<unsigned>(core)];
}

constexpr std::string_view thread_name(unsigned thread) {
    constexpr std::array<std::string_view, kThreadCount> kNames = {"unpack", "math", "pack"};
    return kNames[thread];
}

// A place on NoC 0.
struct Coordinate {
    uint8_t x = 0;
    uint8_t y = 0;

    bool operator==(const Coordinate&) const = default;
};

// One row of a register file: sixteen 16-bit cells.
constexpr unsigned kColumns = 16;
struct alignas(32) Row : std::array<uint16_t, kColumns> {};

// Sixteen datums of up to 32 bits, as Dst lays them out. A high cell holds sign, upper seven mantissa bits and
// exponent, in that order. A low cell holds the rest of the mantissa, of which SrcA and SrcB keep bits 15:13.
struct WideRow {
    Row high{};
    Row low{};

    bool operator==(const WideRow&) const = default;
};

constexpr uint16_t kTf32LowBits = 0xe000;

}  // namespace tilesim
