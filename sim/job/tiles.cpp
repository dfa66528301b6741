#include "sim/job/tiles.h"

#include <algorithm>
#include <array>
#include <limits>

namespace tilesim {

namespace {

constexpr size_t kSide = 32;
constexpr size_t kFaceSide = 16;
using Square = std::array<float, kSide * kSide>;

// The part of a tensor that one tile covers.
struct Window {
    Window(const Shape& shape, size_t index) {
        const TileGrid grid(shape);
        const size_t left = index % grid.tile_columns * kSide;
        const size_t top = index / grid.tile_columns % grid.tile_rows * kSide;
        const size_t matrix = index / grid.tile_columns / grid.tile_rows;
        offset = (matrix * grid.rows + top) * grid.columns + left;
        row_step = grid.columns;
        rows = std::min(kSide, grid.rows - top);
        columns = std::min(kSide, grid.columns - left);
    }

    bool is_whole() const { return rows == kSide && columns == kSide; }

    size_t offset;
    size_t row_step;
    size_t rows;
    size_t columns;
};

void encode_padded(const float* values, size_t row_step, const Window& window, const TileCodec& codec, Pad pad,
                   std::byte* tile) {
    const bool is_neutral = pad.kind != Pad::Kind::Value;
    const bool shares_exponents = codec.format == DataFormat::Bfp8_b;
    const float extreme = shares_exponents ? std::numeric_limits<float>::max() : std::numeric_limits<float>::infinity();
    Square square;
    square.fill(!is_neutral ? pad.value : pad.kind == Pad::Kind::NeutralForMax ? -extreme : extreme);
    for (size_t row = 0; row < window.rows; ++row) {
        float* end = std::copy_n(values + row * row_step, window.columns, &square[row * kSide]);
        if (is_neutral && shares_exponents) {
            // An extreme would take over the exponent that it shares with real values. A repeat cannot win either.
            std::fill_n(end, (kSide - window.columns) % kFaceSide, end[-1]);
        }
    }
    codec.encode(square.data(), kSide, tile);
}

}  // namespace

TileGrid::TileGrid(const Shape& shape)
    : rows(shape.size() < 2 ? 1 : shape[shape.size() - 2]),
      columns(shape.empty() ? 1 : shape.back()),
      tile_rows((rows + kSide - 1) / kSide),
      tile_columns((columns + kSide - 1) / kSide),
      tiles(tile_rows * tile_columns) {
    for (size_t axis = 0; axis + 2 < shape.size(); ++axis) {
        tiles *= shape[axis];
    }
}

void encode_tile(const Tensor& tensor, size_t index, const TileCodec& codec, Pad pad, std::byte* tile) {
    const Window window(tensor.shape(), index);
    const float* values = &tensor.values()[window.offset];
    if (window.is_whole()) {
        codec.encode(values, window.row_step, tile);
    } else {
        encode_padded(values, window.row_step, window, codec, pad, tile);
    }
}

void encode_filled_tile(const Shape& shape, float fill, size_t index, const TileCodec& codec, Pad pad,
                        std::byte* tile) {
    std::array<float, kSide> row;
    row.fill(fill);
    encode_padded(row.data(), 0, Window(shape, index), codec, pad, tile);
}

void decode_tile(const std::byte* tile, const TileCodec& codec, size_t index, Tensor& tensor) {
    const Window window(tensor.shape(), index);
    float* values = &tensor.values()[window.offset];
    if (window.is_whole()) {
        codec.decode(tile, values, window.row_step);
        return;
    }
    Square square;
    codec.decode(tile, square.data(), kSide);
    for (size_t row = 0; row < window.rows; ++row) {
        std::copy_n(&square[row * kSide], window.columns, values + row * window.row_step);
    }
}

}  // namespace tilesim
