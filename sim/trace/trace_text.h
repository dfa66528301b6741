#pragma once

#include <array>
#include <bit>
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

// "kernel.cpp:24", without folders so that a trace is the same on every machine. Empty if the place is unknown.
std::string short_place(const SourceLocation& source);

// Words with all their hexadecimal digits, and commas between them.
template <typename Word, size_t Count>
class HexWords {
public:
    explicit HexWords(const std::array<Word, Count>& words);
    operator std::string_view() const { return {text_.data(), text_.size() - 1}; }

private:
    std::array<char, (2 * sizeof(Word) + 1) * Count> text_;
};
using HexRow = HexWords<uint16_t, kColumns>;
using HexLanes = HexWords<uint32_t, 32>;

}  // namespace tilesim
