#include "sim/job/lane_mask.h"

#include <fmt/core.h>

#include "sim/job/input_error.h"

namespace tilesim {

LaneMask::LaneMask(Tensor values, const Shape& shape)
    : values_(std::move(values)), own_(values_.shape()), matrices_{0} {
    const auto extent = [](const Shape& of, size_t from_end) { return from_end > of.size() ? 1 : of.end()[-from_end]; };
    for (size_t from_end = std::max(shape.size(), values_.shape().size()); from_end > 0; --from_end) {
        const size_t own = extent(values_.shape(), from_end);
        if (own != 1 && own != extent(shape, from_end)) {
            throw InputError(fmt::format("a mask of the shape {} cannot be broadcast to the data's, {}",
                                         to_text(values_.shape()), to_text(shape)));
        }
        if (from_end > 2) {
            std::vector<size_t> inner;
            for (const size_t outer : matrices_) {
                for (size_t index = 0; index < extent(shape, from_end); ++index) {
                    inner.push_back(outer * own + index % own);
                }
            }
            matrices_ = std::move(inner);
        }
    }
}

bool LaneMask::keeps(size_t matrix, size_t row, size_t column) const {
    row = own_.rows == 1 ? 0 : row;
    column = own_.columns == 1 ? 0 : column;
    return row >= own_.rows || column >= own_.columns || values_.at(own_.offset(matrices_[matrix], row, column)) != 0;
}

}  // namespace tilesim
