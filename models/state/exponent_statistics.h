#pragma once

#include <algorithm>

#include "models/spec/basics.h"

namespace tilesim {

// What a packer has seen of exponents since the last CLREXPHIST. SETDMAREG reads it.
struct ExponentStatistics {
    uint8_t largest() const { return *std::max_element(largest_by_column.begin(), largest_by_column.end()); }

    Row largest_by_column{};
    std::array<uint8_t, 32> histogram{};  // by an exponent's low five bits; the counts saturate
};

}  // namespace tilesim
