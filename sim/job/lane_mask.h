#pragma once

#include "sim/job/tensor.h"

namespace tilesim {

// A tensor's axes, seen as matrices. A vector is one row.
struct Matrices {
    explicit Matrices(const Shape& shape)
        : rows(shape.size() < 2 ? 1 : shape[shape.size() - 2]), columns(shape.empty() ? 1 : shape.back()) {
        for (size_t axis = 0; axis + 2 < shape.size(); ++axis) {
            count *= shape[axis];
        }
    }

    size_t offset(size_t matrix, size_t row, size_t column) const { return (matrix * rows + row) * columns + column; }

    size_t count = 1;
    size_t rows;
    size_t columns;
};

// Says which values of a tensor take part in a reduction: those at which the mask is not 0.
class LaneMask {
public:
    // The mask is broadcast to the shape as in NumPy. Throws InputError if it cannot be.
    LaneMask(Tensor values, const Shape& shape);

    const Tensor& values() const { return values_; }
    bool keeps(size_t matrix, size_t row, size_t column) const;  // all that lies outside the shape is kept

private:
    Tensor values_;
    Matrices own_;
    std::vector<size_t> matrices_;  // the mask's own, for each of the tensor's
};

}  // namespace tilesim
