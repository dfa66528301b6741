#include "sim/job/tiles.h"

#include <algorithm>
#include <array>

#include "sim/job/lane_mask.h"
#include "sim/job/number_formats.h"
#include "sim/job/tile_places.h"

namespace tilesim {

namespace {

constexpr size_t kSide = 32;
using Cells = std::array<float, kSide * kSide>;  // one tile's, row after row

// The part of a tensor that one tile covers.
class Window {
public:
    Window(const Shape& shape, const TileCodec& codec, size_t index)
        : grid_(shape, codec.tile),
          tile_(codec.tile),
          row_major_(codec.row_major),
          across_(index % grid_.tile_columns) {
        top_ = index / grid_.tile_columns % grid_.tile_rows * tile_.rows;
        matrix_ = index / grid_.tile_columns / grid_.tile_rows;
    }

    size_t row_step() const { return row_major_ ? kFaceSide : grid_.columns; }
    size_t offset() const { return offset_of(top_, across_ * tile_.columns * (row_major_ ? tile_.rows : 1)); }

    // Whether the tile can be converted in place, from offset() and with row_step().
    bool is_whole() const {
        return top_ + tile_.rows <= grid_.rows &&
               (row_major_ ? grid_.tile_columns : across_ + 1) * tile_.columns <= grid_.columns;
    }

    // A single column of faces holds its values in their plain order.
    TileShape stored_shape() const {
        return row_major_ ? TileShape{tile_.rows * tile_.columns / kFaceSide, kFaceSide} : tile_;
    }

    // From an offset in the tile's cells to the order of storage.
    size_t datum_at(size_t offset) const {
        const TileShape stored = stored_shape();
        const size_t face_rows = row_major_ ? stored.rows : std::min<size_t>(stored.rows, kFaceSide);
        const size_t row = offset / stored.columns;
        const size_t column = offset % stored.columns;
        const size_t face = row / face_rows * (stored.columns / kFaceSide) + column / kFaceSide;
        return (face * face_rows + row % face_rows) * kFaceSide + column % kFaceSide;
    }

    // Calls `action(offset in the tile's cells, offset in the tensor, count)` for each run that the tensor has.
    template <typename Action>
    void for_each_run(const Action& action) const {
        for (size_t run = 0; run < tile_.rows; ++run) {
            const size_t place = row_major_ ? across_ * tile_.rows + run : run * grid_.tile_columns + across_;
            const size_t row = top_ + place / grid_.tile_columns;
            const size_t column = place % grid_.tile_columns * tile_.columns;
            if (row < grid_.rows) {
                action(run * tile_.columns, offset_of(row, column), std::min(tile_.columns, grid_.columns - column));
            }
        }
    }

private:
    size_t offset_of(size_t row, size_t column) const { return (matrix_ * grid_.rows + row) * grid_.columns + column; }

    TileGrid grid_;
    TileShape tile_;
    bool row_major_;
    size_t across_;
    size_t top_;
    size_t matrix_;
};

float pad_cell(Pad pad, const TileCodec& codec) {
    if (pad.kind == Pad::Kind::Value) {
        return codec.element.cell_of(pad.value);
    }
    const auto operation = pad.kind == Pad::Kind::NeutralForMax ? reference::Operation::Max : reference::Operation::Min;
    return codec.element.cell_of(neutral_value(operation, number_format_of(codec)));
}

// The extremes of Float16 and Lf8 have every bit set, and the host's rounding stops short of that at its infinity.
// The largest denormal has the bits that are missing.
void complete_extremes(const Window& window, const TileCodec& codec, std::byte* tile) {
    const reference::NumberFormat format = number_format_of(codec);
    Cells cells;
    cells.fill(static_cast<float>(format.smallest_normal() - format.spacing(0)));
    window.for_each_run([&](size_t in_tile, size_t, size_t count) { std::fill_n(&cells[in_tile], count, 0.0F); });
    std::array<std::byte, sizeof(Cells)> mantissas{};
    codec.encode(cells.data(), window.stored_shape().columns, window.stored_shape(), mantissas.data());
    std::transform(tile, tile + codec.bytes_of(codec.tile), mantissas.begin(), tile, std::bit_or());
}

// `cells_at` gives the cells that start at an offset in the tensor.
template <typename Source>
void encode_padded(const Source& cells_at, const Window& window, const TileCodec& codec, Pad pad, std::byte* tile) {
    Cells cells;
    cells.fill(pad_cell(pad, codec));
    window.for_each_run([&](size_t in_tile, size_t in_tensor, size_t count) {
        float* end = std::copy_n(cells_at(in_tensor), count, &cells[in_tile]);
        if (pad.kind != Pad::Kind::Value && codec.shares_exponents) {
            // An extreme would take over the exponent that it shares with real values. A repeat cannot win either.
            std::fill_n(end, (kSide - count) % kFaceSide, end[-1]);
        }
    });
    const TileShape stored = window.stored_shape();
    codec.encode(cells.data(), stored.columns, stored, tile);
    if (pad.kind != Pad::Kind::Value && (codec.name == "Float16" || codec.name == "Lf8")) {
        complete_extremes(window, codec, tile);
    }
}

}  // namespace

TileGrid::TileGrid(const Shape& shape, TileShape tile)
    : rows(Matrices(shape).rows),
      columns(Matrices(shape).columns),
      tile_rows((rows + tile.rows - 1) / tile.rows),
      tile_columns((columns + tile.columns - 1) / tile.columns),
      tiles(Matrices(shape).count * tile_rows * tile_columns) {}

void encode_tile(const Tensor& tensor, size_t index, const TileCodec& codec, Pad pad, std::byte* tile) {
    const Window window(tensor.shape(), codec, index);
    const auto cells_at = [&](size_t offset) { return &tensor.values()[offset]; };
    if (window.is_whole()) {
        codec.encode(cells_at(window.offset()), window.row_step(), window.stored_shape(), tile);
    } else {
        encode_padded(cells_at, window, codec, pad, tile);
    }
}

void encode_filled_tile(const Shape& shape, double fill, size_t index, const TileCodec& codec, Pad pad,
                        std::byte* tile) {
    std::array<float, kSide> row;
    row.fill(codec.element.cell_of(fill));
    encode_padded([&](size_t) { return row.data(); }, Window(shape, codec, index), codec, pad, tile);
}

TilePlace place_of_element(const Shape& shape, const TileCodec& codec, size_t element) {
    const TileGrid grid(shape, codec.tile);
    const size_t row = element / grid.columns;
    std::optional<TilePlace> place;
    for (size_t tile = (row / grid.rows * grid.tile_rows + row % grid.rows / codec.tile.rows) * grid.tile_columns;
         !place; ++tile) {
        const Window window(shape, codec, tile);
        window.for_each_run([&](size_t in_tile, size_t in_tensor, size_t count) {
            if (element - in_tensor < count) {
                place = {tile, window.datum_at(in_tile + element - in_tensor)};
            }
        });
    }
    return *place;
}

std::optional<size_t> element_at(const Shape& shape, const TileCodec& codec, TilePlace place) {
    const Window window(shape, codec, place.tile);
    std::optional<size_t> element;
    window.for_each_run([&](size_t in_tile, size_t in_tensor, size_t count) {
        for (size_t at = 0; at < count; ++at) {
            element = window.datum_at(in_tile + at) == place.datum ? in_tensor + at : element;
        }
    });
    return element;
}

void decode_tile(const std::byte* tile, const TileCodec& codec, size_t index, Tensor& tensor) {
    const Window window(tensor.shape(), codec, index);
    const TileShape stored = window.stored_shape();
    if (window.is_whole()) {
        codec.decode(tile, stored, &tensor.values()[window.offset()], window.row_step());
        return;
    }
    Cells cells;
    codec.decode(tile, stored, cells.data(), stored.columns);
    window.for_each_run([&](size_t in_tile, size_t in_tensor, size_t count) {
        std::copy_n(&cells[in_tile], count, &tensor.values()[in_tensor]);
    });
}

}  // namespace tilesim
