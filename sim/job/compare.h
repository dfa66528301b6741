#pragma once

#include <span>
#include <vector>

#include "sim/job/tensor.h"

namespace tilesim {

// A value passes when |actual - expected| <= absolute + relative * |expected|.
struct Tolerance {
    double absolute = 0;
    double relative = 0;
};

struct WrongValue {
    Shape index;
    double actual;
    double expected;
};

struct Comparison {
    size_t total = 0;
    size_t wrong = 0;
    double largest_error = 0;
    bool all_zeros = false;  // of the actual values
    std::vector<WrongValue> first_wrong;
};

// The tensors hold equally many values, of one type. NaN matches NaN, and -0 matches 0.
Comparison compare(const Tensor& actual, const Tensor& expected, Tolerance tolerance);

}  // namespace tilesim
