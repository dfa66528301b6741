// Tensors for tests: 32x32 tiles, one below the other, each in row-major order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace tilesim::testing {

constexpr size_t kTileSide = 32;
constexpr size_t kTileValues = kTileSide * kTileSide;

using Tiles = std::vector<float>;

inline float at(const Tiles& tiles, size_t tile, size_t row, size_t column) {
    return tiles.at(tile * kTileValues + row * kTileSide + column);
}

Tiles make_tiles(size_t count, const std::function<double(size_t tile, size_t row, size_t column)>& value);

// These give the same values on every platform.
Tiles random_integers(size_t count, int largest, uint32_t seed);
Tiles random_fractions(size_t count, const std::string& format, uint32_t seed);  // in (-1, 1), exact in the format

// The bits after the leading one. For Bfp8_b, those of a block's largest value.
int mantissa_bits(const std::string& format);

// Empty if the tensors agree. Otherwise how many values differ, and the first of them.
std::string differences(const Tiles& actual, const Tiles& expected, double tolerance = 0);

}  // namespace tilesim::testing
