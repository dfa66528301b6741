#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "models/events/events.h"
#include "sim/toolchain/source_map.h"

namespace tilesim {

constexpr uint64_t key_of(Origin origin) { return uint64_t{static_cast<uint8_t>(origin.core)} << 32 | origin.pc; }

constexpr std::string_view name_of(Src src) { return src == Src::A ? "srca" : "srcb"; }
constexpr std::string_view name_of(BankOwner owner) { return owner == BankOwner::Matrix ? "matrix" : "unpacker"; }

// Register files keep the exponent below the upper mantissa bits.
constexpr float register_value(uint32_t high, uint32_t low) {
    return std::bit_cast<float>((high & 0x8000) << 16 | (high & 0xff) << 23 | (high & 0x7f00) << 8 | low);
}

constexpr Row kZeroCells{};

// Unlike ==, it does not become a call.
inline bool same_cells(const Row& first, const Row& second) { return std::memcmp(&first, &second, sizeof(Row)) == 0; }

// "kernel.cpp:24", without folders so that a trace is the same on every machine. Empty if the place is unknown.
std::string short_place(const SourceLocation& source);

}  // namespace tilesim
