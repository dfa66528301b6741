#pragma once

#include "models/formats/encode.h"

namespace tilesim {

// The stages are compiled once more for each of these, with nothing left to choose. That changes only their speed.
inline constexpr auto kUsualEncodings = [] {
    using enum EarlyConversion;
    using enum Packing;
    constexpr uint8_t kNarrow = 0;
    constexpr uint8_t kWide = 8;
    const auto with = [](uint8_t low_half_offset, EarlyConversion early, Packing packing, uint8_t datum_bits) {
        return Encoding{.low_half_offset = low_half_offset,
                        .early = early,
                        .exponent_bits = early == RoundToFp16 ? kFp16Exponent : kBf16Exponent,
                        .packing = packing,
                        .datum_bits = datum_bits};
    };
    return std::array{
        with(kNarrow, RoundToBf16, HighHalves, 16), with(kWide, RoundToBf16, HighHalves, 16),
        with(kNarrow, RoundToFp16, HighHalves, 16), with(kWide, None, Words, 32),
        with(kNarrow, RoundToBf16, Words, 32),      with(kNarrow, RoundToE8m6, BlockOfBf16, 8),
        with(kWide, RoundToE8m6, BlockOfBf16, 8),   with(kNarrow, RoundToE8m6, BlockOfBf16, 4),
    };
}();

}  // namespace tilesim
