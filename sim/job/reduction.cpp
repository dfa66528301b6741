#include "sim/job/reduction.h"

#include <cmath>

#include "sim/job/tiles.h"
#include "sim/reference/binary.h"

namespace tilesim {

namespace {

using reference::Operation;
using reference::Pooling;
using reference::Range;
using reference::Term;

constexpr size_t kFace = 16;

// How the results lie along rows, or along columns.
struct Spacing {
    Spacing(size_t extent, bool is_reduced, bool each_tile, size_t tile, size_t output_tile)
        : span(!is_reduced ? 1
               : each_tile ? tile
                           : extent),
          count((extent + span - 1) / span),
          stride(is_reduced ? output_tile : 1) {}

    bool fits(size_t extent) const { return (extent + stride - 1) / stride == count; }

    size_t span;  // the values that go into one result
    size_t count;
    size_t stride;  // in the output
};

// The values that go into one result.
struct Region {
    size_t matrix;
    size_t top;
    size_t bottom;
    size_t left;
    size_t right;
};

class Reducer {
public:
    explicit Reducer(const Reduction& reduction)
        : in(reduction.data.shape()),
          down(in.rows, reduction.axis != ReduceAxis::Row, reduction.each_tile, reduction.tile.rows,
               reduction.output_tile.rows),
          across(in.columns, reduction.axis != ReduceAxis::Column, reduction.each_tile, reduction.tile.columns,
                 reduction.output_tile.columns),
          what_(reduction) {}

    Region region(size_t matrix, size_t row, size_t column) const {
        return {matrix, row * down.span, std::min((row + 1) * down.span, in.rows), column * across.span,
                std::min((column + 1) * across.span, in.columns)};
    }

    // Calls `action(index in the output, region)` for each result, until that gives false.
    template <typename Action>
    bool for_each_result(const Shape& shape, const Action& action) const {
        const Matrices out(shape);
        const size_t rows = out.count * out.rows / in.count;
        for (size_t matrix = 0; matrix < in.count; ++matrix) {
            for (size_t row = 0; row < down.count; ++row) {
                for (size_t column = 0; column < across.count; ++column) {
                    const size_t index = (matrix * rows + row * down.stride) * out.columns + column * across.stride;
                    if (!action(index, region(matrix, row, column))) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    double value(const Region& region) {
        const reference::NumberFormat& format = *what_.step_format;
        gather(region, reference::neutral(what_.operation, format));
        format.round_row(lanes_);
        const double result = reference::reduce(lanes_, what_.operation, what_.order, format);
        return what_.scale == 1 ? result : format.round(result * what_.scale);
    }

    Range range(const Region& region) {
        gather(region, std::nullopt);
        if (lanes_.empty() || what_.step_format->is_integer()) {
            const double exact = value(region);
            return {exact, exact};
        }
        if (what_.operation != Operation::Sum || !what_.may_pool) {
            return in_any_order(lanes_, what_.operation, what_.scale, what_.precision);
        }
        const Range pooled = pool(region);
        return what_.factors ? pooled : pooled.with(in_any_order(lanes_, Operation::Sum, what_.scale, what_.precision));
    }

    const Matrices in;
    const Spacing down;
    const Spacing across;

private:
    bool is_kept(size_t matrix, size_t row, size_t column) const {
        return !what_.mask || what_.mask->keeps(matrix, row, column);
    }

    // A face's factors are the first row of the same face of the scaler.
    double factor(size_t matrix, size_t row, size_t column, size_t lane) const {
        if (!what_.factors) {
            return what_.factor;
        }
        column = column / kFace * kFace + lane % kFace;
        return row / kFace * kFace < in.rows && column < in.columns
                   ? what_.factors->at(in.offset(matrix, row / kFace * kFace, column))
                   : 0;
    }
    double first_factor(size_t matrix, size_t row, size_t column) const {
        return factor(matrix, row, column, what_.axis == ReduceAxis::Row ? column : row);
    }
    double second_factor(size_t matrix, size_t row, size_t column) const {  // from the tile's last face
        return factor(matrix, row | (what_.tile.rows - 1), column | (what_.tile.columns - 1), column);
    }

    // Masked lanes hold `masked`, or are left out.
    void gather(const Region& region, std::optional<double> masked) {
        lanes_.clear();
        for (size_t row = region.top; row < region.bottom; ++row) {
            for (size_t column = region.left; column < region.right; ++column) {
                double lane = what_.data.at(in.offset(region.matrix, row, column));
                if (what_.factors) {  // pooling for a maximum takes their exponents, and skips a lane for a zero
                    const bool twice = what_.axis == ReduceAxis::Scalar;
                    const double scale = reference::binade(first_factor(region.matrix, row, column)) *
                                         (twice ? reference::binade(second_factor(region.matrix, row, column)) : 1);
                    lane = scale == 0 ? -HUGE_VAL : lane * scale;
                }
                if (is_kept(region.matrix, row, column)) {
                    lanes_.push_back(lane);
                } else if (masked) {
                    lanes_.push_back(*masked);
                }
            }
        }
    }

    Term term(size_t matrix, size_t row, size_t column) const {
        const bool counts = row < in.rows && column < in.columns && is_kept(matrix, row, column);
        return {counts ? what_.data.at(in.offset(matrix, row, column)) : 0, first_factor(matrix, row, column)};
    }

    // A scalar reduction pools the faces of a tile into one row, and then pools that row.
    Term pool_faces(size_t matrix, size_t top, size_t left) {
        terms_.clear();
        for (size_t column = left; column < left + what_.tile.columns; column += kFace) {
            for (size_t row = top; row < top + std::max(what_.tile.rows, kFace); ++row) {
                terms_.push_back(row < top + what_.tile.rows ? term(matrix, row, column) : Term{});
            }
        }
        const auto [low, high] = pooled_sum(terms_, Pooling::Columns, what_.precision);
        return {(low + high) / 2, second_factor(matrix, top, left), (high - low) / 2};
    }

    Range pool(const Region& region) {
        const bool is_scalar = what_.axis == ReduceAxis::Scalar;
        std::vector<Term> terms;
        for (size_t row = region.top; row < region.bottom; row += is_scalar ? what_.tile.rows : 1) {
            for (size_t column = region.left; column < region.right; column += is_scalar ? what_.tile.columns : 1) {
                for (size_t lane = 0; lane < (is_scalar ? kFace : 1); ++lane) {
                    terms.push_back(
                        (is_scalar ? pool_faces(region.matrix, row, column + lane) : term(region.matrix, row, column)));
                }
            }
        }
        constexpr std::array kPoolings{Pooling::Rows, Pooling::Columns, Pooling::OfPartials};
        return pooled_sum(terms, kPoolings[static_cast<size_t>(what_.axis)], what_.precision);
    }

    const Reduction& what_;
    std::vector<double> lanes_;
    std::vector<Term> terms_;
};

// A block float's output shows the exponent that the packer chose. It counts as far as the expected values bear it out.
Range as_packed(Range range, const reference::NumberFormat& format, const Tensor& output, const Tensor& expected,
                size_t index) {
    if (format.is_integer()) {
        return {format.round(range.low), format.round(range.high)};
    }
    if (!format.shares_exponents()) {
        return packed(range, format, 0);
    }
    const double wanted = largest_in_block(expected, index);
    const bool is_largest = wanted == std::abs(expected.at(index));
    return packed(range, format, std::min(largest_in_block(output, index), is_largest ? wanted : 2 * wanted));
}

}  // namespace

double largest_in_block(const Tensor& tensor, size_t index) {
    const size_t columns = Matrices(tensor.shape()).columns;
    const size_t first = index - index % columns % kFace;
    double largest = 0;
    for (size_t place = first; place < std::min(first + kFace, (index / columns + 1) * columns); ++place) {
        largest = std::max(largest, std::abs(tensor.at(place)));
    }
    return largest;
}

size_t Reduction::lanes() const {
    const Reducer reducer(*this);
    return std::min(reducer.down.span, reducer.in.rows) * std::min(reducer.across.span, reducer.in.columns);
}

Shape Reduction::natural_shape() const {
    const Reducer reducer(*this);
    Shape shape(data.shape().begin(), data.shape().end() - std::min<size_t>(data.shape().size(), 2));
    shape.push_back(reducer.down.count * reducer.down.stride);
    shape.push_back(reducer.across.count * reducer.across.stride);
    return shape;
}

bool Reduction::fits(const Shape& shape) const {
    const Reducer reducer(*this);
    const Matrices out(shape);
    const size_t rows = out.count * out.rows;
    return rows % reducer.in.count == 0 && reducer.down.fits(rows / reducer.in.count) &&
           reducer.across.fits(out.columns) &&
           TileGrid(shape, output_tile).tiles == TileGrid(natural_shape(), output_tile).tiles;
}

Tensor Reduction::evaluate(const Shape& shape, const Element& element) const {
    Tensor output(shape, element);
    Reducer reducer(*this);
    std::vector<double> block;  // results that lie side by side
    reducer.for_each_result(shape, [&](size_t index, const Region& region) {
        block.push_back(reducer.value(region));
        if (axis != ReduceAxis::Column || block.size() == kFace || region.right == reducer.in.columns) {
            output_format.round_row(block);
            std::ranges::transform(block, &output.values()[index + 1 - block.size()],
                                   [&](double value) { return element.cell_of(element.holds(value) ? value : 0); });
            block.clear();
        }
        return true;
    });
    return output;
}

Range Reduction::allowed(const Tensor& output, const Tensor& expected, size_t index) const {
    Reducer reducer(*this);
    const Matrices out(output.shape());
    const size_t rows = out.count * out.rows / reducer.in.count;
    const size_t row = index / out.columns % rows;
    const size_t column = index % out.columns;
    if (row % reducer.down.stride != 0 || column % reducer.across.stride != 0) {
        return {0, 0};
    }
    const Region region =
        reducer.region(index / out.columns / rows, row / reducer.down.stride, column / reducer.across.stride);
    return as_packed(reducer.range(region), output_format, output, expected, index);
}

bool Reduction::explains(const Tensor& output) const {
    Reducer reducer(*this);
    const Tensor expected = output_format.shares_exponents() ? evaluate(output.shape(), output.element()) : output;
    size_t next = 0;
    const auto has_zeros_before = [&](size_t index) {
        for (; next < index && output.at(next) == 0; ++next) {
        }
        return next++ == index;
    };
    const auto is_explained = [&](size_t index, const Region& region) {
        const double got = output.at(index);
        if (!std::isfinite(got)) {
            const double wanted = output_format.round(reducer.value(region));
            return got == wanted || (std::isnan(got) && std::isnan(wanted));
        }
        return as_packed(reducer.range(region), output_format, output, expected, index).holds(got);
    };
    return reducer.for_each_result(output.shape(), [&](size_t index, const Region& region) {
        return has_zeros_before(index) && is_explained(index, region);
    }) && has_zeros_before(output.values().size());
}

}  // namespace tilesim
