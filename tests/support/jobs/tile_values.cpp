#include "tests/support/jobs/tile_values.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <random>

namespace tilesim::testing {

Tiles make_tiles(size_t count, const std::function<double(size_t, size_t, size_t)>& value) {
    Tiles tiles(count * kTileValues);
    for (size_t index = 0; index < tiles.size(); ++index) {
        tiles[index] = static_cast<float>(value(index / kTileValues, index / kTileSide % kTileSide, index % kTileSide));
    }
    return tiles;
}

// The standard fixes what its engines yield, but not what its distributions make of that.
Tiles random_integers(size_t count, int largest, uint32_t seed) {
    std::mt19937 engine(seed);
    return make_tiles(count, [&](auto...) { return static_cast<int>(engine() % (2 * largest + 1)) - largest; });
}

Tiles random_fractions(size_t count, const std::string& format, uint32_t seed) {
    std::mt19937 engine(seed);
    const int bits = mantissa_bits(format);
    return make_tiles(count, [&](auto...) {
        const auto word = static_cast<uint32_t>(engine());
        const uint32_t significand = (1U << bits) | (word & ((1U << bits) - 1));
        const int halvings = static_cast<int>(word >> 29) % 4;
        const double magnitude = format == "Bfp8_b" ? std::ldexp(significand >> halvings, -bits - 1)
                                                    : std::ldexp(significand, -bits - 1 - halvings);
        return word >> 31 ? -magnitude : magnitude;
    });
}

int mantissa_bits(const std::string& format) {
    static const std::map<std::string, int> bits{{"Float32", 23}, {"Tf32", 10}, {"Float16_b", 7}, {"Bfp8_b", 6}};
    return bits.at(format);
}

std::string differences(const Tiles& actual, const Tiles& expected, double tolerance) {
    if (actual.size() != expected.size()) {
        return fmt::format("{} values, not {}", actual.size(), expected.size());
    }
    std::string first;
    size_t count = 0;
    for (size_t index = 0; index < actual.size(); ++index) {
        const bool close = std::abs(double{actual[index]} - expected[index]) <= tolerance;
        if (!close && count++ == 0) {
            first = fmt::format("tile {} [{}, {}] is {}, not {}", index / kTileValues, index / kTileSide % kTileSide,
                                index % kTileSide, actual[index], expected[index]);
        }
    }
    return count == 0 ? "" : fmt::format("{} values differ by more than {}; {}", count, tolerance, first);
}

}  // namespace tilesim::testing
