#pragma once

#include "sim/job/tile_codecs.h"

namespace tilesim {

// What fills the part of a tile that lies outside its tensor.
struct Pad {
    enum class Kind : uint8_t { Value, NeutralForMax, NeutralForMin };
    Kind kind = Kind::Value;
    double value = 0;
};

// How a tensor's last two axes divide into tiles. Tiles count in row-major order, matrix after matrix.
struct TileGrid {
    TileGrid(const Shape& shape, TileShape tile);

    size_t rows;
    size_t columns;
    size_t tile_rows;
    size_t tile_columns;
    size_t tiles;
};

// How a buffer lies in memory.
struct TileCodec : FormatCodec {
    explicit TileCodec(const FormatCodec& datums, TileShape shape = {}, bool in_rows = false, size_t alignment = 1)
        : FormatCodec(datums),
          tile(shape),
          row_major(in_rows),
          tile_bytes((bytes_of(shape) + alignment - 1) / alignment * alignment) {}

    TileShape tile;
    bool row_major;  // a "tile" is then just the next so many values of the tensor, once that is padded to whole tiles
    size_t tile_bytes;
};

void encode_tile(const Tensor& tensor, size_t index, const TileCodec& codec, Pad pad, std::byte* tile);

// The same for a tensor whose values all equal `fill`.
void encode_filled_tile(const Shape& shape, double fill, size_t index, const TileCodec& codec, Pad pad,
                        std::byte* tile);

// The tensor has the codec's element type.
void decode_tile(const std::byte* tile, const TileCodec& codec, size_t index, Tensor& tensor);

}  // namespace tilesim
