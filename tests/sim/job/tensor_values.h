#pragma once

#include <algorithm>
#include <vector>

#include "sim/job/tensor.h"

namespace tilesim {

inline std::vector<float> values_of(const Tensor& tensor) { return {tensor.values().begin(), tensor.values().end()}; }

inline Tensor row_of(const std::vector<float>& values) {
    Tensor tensor(Shape{values.size()});
    std::ranges::copy(values, tensor.values().begin());
    return tensor;
}

}  // namespace tilesim
