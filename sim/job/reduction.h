// A reference reduction of a tensor, laid out as a reduce on Tensix leaves it.
#pragma once

#include <optional>

#include "sim/job/lane_mask.h"
#include "sim/job/tile_codecs.h"
#include "sim/reference/error_bound.h"

namespace tilesim {

enum class ReduceAxis : uint8_t { Row, Column, Scalar };
constexpr std::array<std::string_view, 3> kReduceAxisNames{"row", "column", "scalar"};

struct Reduction {
    Tensor data;  // as its buffer's format holds it
    TileShape tile;
    ReduceAxis axis = ReduceAxis::Row;
    bool each_tile = false;
    reference::Operation operation = reference::Operation::Sum;
    reference::Order order = reference::Order::Sequential;
    const reference::NumberFormat* step_format = nullptr;
    std::optional<LaneMask> mask;
    double scale = 1;

    TileShape output_tile;
    reference::NumberFormat output_format;

    // These bear on the bound alone.
    reference::Precision precision;
    bool may_pool = true;           // whether the data can reach the matrix unit
    double factor = 1;              // what the scaler holds. A scalar reduction applies it twice
    std::optional<Tensor> factors;  // in place of that, whole scaler tiles, one for each tile of data

    // Places in Job::buffers.
    size_t data_buffer = 0;
    std::optional<size_t> scaler_buffer;

    size_t lanes() const;  // of each result
    Shape natural_shape() const;
    bool fits(const Shape& shape) const;  // whether an output of this shape holds the results, and no more tiles

    // The tensors and shapes that these take must fit.
    Tensor evaluate(const Shape& shape, const Element& element) const;
    reference::Range allowed(const Tensor& output, const Tensor& expected, size_t index) const;
    bool explains(const Tensor& output) const;  // whether each value is within the bound
};

// The largest magnitude among the values with which this one would share an exponent in a block float.
double largest_in_block(const Tensor& tensor, size_t index);

}  // namespace tilesim
