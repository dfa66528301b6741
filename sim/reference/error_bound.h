// The results that a correct kernel can give. These are worst cases for the data at hand, from the widths of
// Tensix's registers and multipliers. A step that the data makes exact adds nothing.
#pragma once

#include <algorithm>

#include "sim/reference/reduce.h"

namespace tilesim::reference {

struct Range {
    double low;
    double high;

    bool holds(double value) const { return value >= low && value <= high; }
    Range with(Range other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
    Range with(double value) const { return with({value, value}); }
};

// The significand bits that each place keeps.
struct Precision {
    int source_bits = 24;   // an operand on its way in
    int partial_bits = 24;  // a partial result that returns through a Src register
    int dst_bits = 24;
    int step_bits = 24;                 // a step on the vector unit, or in the reference
    int phases = 4;                     // of fidelity
    double smallest_source = 0x1p-126;  // anything less becomes 0
    double smallest_result = 0x1p-126;
};

struct Term {
    double value;
    double weight;
    double error = 0;  // how far the value may be off
};

enum class Pooling : uint8_t {
    Columns,
    Rows,        // either operand may be in SrcA, and the sum so far is transposed after each tile
    OfPartials,  // the second half of a scalar reduction
};

// The weighted sum on the matrix unit, which takes 16 terms at a time, with those faces in any order.
Range pooled_sum(std::span<const Term> terms, Pooling pooling, const Precision& precision);

// The operation on one value at a time, in any order, times `scale`.
Range in_any_order(std::span<const double> lanes, Operation operation, double scale, const Precision& precision);

// What the packer can make of the range. A block float's step follows from the largest magnitude in its block.
Range packed(Range range, const NumberFormat& format, double largest_in_block);

}  // namespace tilesim::reference
