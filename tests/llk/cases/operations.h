// Each use of the compute API, beside a plain calculation of what it should give.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/support/jobs/tile_values.h"

namespace tilesim::testing {

// Reads one value of an input tile.
using TileView = std::function<double(size_t row, size_t column)>;

enum class Arithmetic : uint8_t { Selects, Adds, Multiplies };

// Which settings an operation is tried with.
enum class Coverage : uint8_t { Main, All, OneSetting, FullFp32, FullFp32Rows };

struct Operation {
    std::string name;
    std::map<std::string, std::string> defines;  // for kernels/operation.cpp
    std::function<double(const TileView& a, const TileView& b, size_t row, size_t column)> value;
    Coverage coverage = Coverage::Main;
    Arithmetic arithmetic = Arithmetic::Selects;
    int exact_integers = 100;  // inputs up to this size give results that every format holds
    size_t depth = 1;          // input tiles for each output; selections keep the largest value, the others add up
    double terms = 1;          // how many values below 1 a tile contributes to a result
    float scaler = 0;          // for a reduction
    bool narrows_to_scaler = false;  // the result passes through SrcB in the scaler's format
    bool keeps_32_bits = false;      // by the vendor's enforce_fp32_accumulation
    bool folds_in_wide_dst = true;
    bool can_unpack_to_dest = false;
};

std::vector<Operation> operations();

}  // namespace tilesim::testing
