#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "models/spec/data_format.h"
#include "sim/job/tensor.h"

namespace tilesim {

// What fills the part of a tile that lies outside its tensor.
struct Pad {
    enum class Kind : uint8_t { Value, NeutralForMax, NeutralForMin };
    Kind kind = Kind::Value;
    float value = 0;
};

// How a tensor's last two axes divide into 32x32 tiles. Tiles count in row-major order, matrix after matrix.
struct TileGrid {
    explicit TileGrid(const Shape& shape);

    size_t rows;
    size_t columns;
    size_t tile_rows;
    size_t tile_columns;
    size_t tiles;
};

// One format's layout of a tile in memory, with the rounding that the vendor's host library applies.
struct TileCodec {
    DataFormat format;
    size_t tile_bytes;
    void (*encode)(const float* values, size_t row_step, std::byte* tile);
    void (*decode)(const std::byte* tile, float* values, size_t row_step);
};

std::span<const TileCodec> tile_codecs();

void encode_tile(const Tensor& tensor, size_t index, const TileCodec& codec, Pad pad, std::byte* tile);

// The same for a tensor whose values all equal `fill`.
void encode_filled_tile(const Shape& shape, float fill, size_t index, const TileCodec& codec, Pad pad, std::byte* tile);

void decode_tile(const std::byte* tile, const TileCodec& codec, size_t index, Tensor& tensor);

}  // namespace tilesim
