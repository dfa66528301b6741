#include "sim/reference/reduce.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tilesim::reference {

namespace {

// Each level combines neighbours, `arity` at a time and from the left.
template <typename Step>
double fold_tree(std::span<double> lanes, size_t arity, const Step& step) {
    for (size_t count = lanes.size(); count > 1; count = (count + arity - 1) / arity) {
        for (size_t first = 0, group = 0; first < count; first += arity, ++group) {
            double result = lanes[first];
            for (size_t lane = first + 1; lane < std::min(first + arity, count); ++lane) {
                result = step(result, lanes[lane]);
            }
            lanes[group] = result;
        }
    }
    return lanes[0];
}

template <typename Step>
double fold(std::span<double> lanes, Order order, const Step& step) {
    if (order != Order::Halving) {
        return fold_tree(lanes, order == Order::Pairwise ? 2 : order == Order::Ternary ? 3 : lanes.size(), step);
    }
    for (size_t count = lanes.size(), half = std::bit_ceil(count) / 2; half > 0; count = half, half /= 2) {
        for (size_t lane = half; lane < count; ++lane) {
            lanes[lane - half] = step(lanes[lane - half], lanes[lane]);
        }
    }
    return lanes[0];
}

// The product of two 32-bit integers has more bits than a double.
double wrapped_product(double a, double b) {
    const auto low_bits = [](double value) { return static_cast<uint32_t>(static_cast<int64_t>(value)); };
    return low_bits(a) * low_bits(b);
}

}  // namespace

std::optional<double> neutral(Operation operation, const NumberFormat& format) {
    if (!selects(operation)) {
        const double identity = operation == Operation::Sum ? 0 : 1;
        return identity >= format.lowest ? std::optional(identity) : std::nullopt;
    }
    if (operation >= Operation::MaxNum && format.has_nan()) {
        return NAN;
    }
    if (format.has_infinity()) {
        return selects_largest(operation) ? -HUGE_VAL : HUGE_VAL;
    }
    return selects_largest(operation) ? format.lowest : format.highest;
}

// A double has over twice the bits of any narrower float here, so rounding to it first changes no sum or product.
double reduce(std::span<double> lanes, Operation operation, Order order, const NumberFormat& format) {
    if (operation == Operation::Sum) {
        return fold(lanes, order, [&](double a, double b) { return format.round(a + b); });
    }
    if (operation == Operation::Prod) {
        const bool wraps = format.overflow == NumberFormat::Overflow::Wraps;
        return fold(lanes, order,
                    [&](double a, double b) { return format.round(wraps ? wrapped_product(a, b) : a * b); });
    }
    const bool nan_wins = operation < Operation::MaxNum;
    const bool largest = selects_largest(operation);
    return fold(lanes, order, [=](double a, double b) {
        if (std::isunordered(a, b)) {
            return std::isnan(a) == nan_wins ? a : b;
        }
        return (a == b ? std::signbit(a) : a < b) == largest ? b : a;
    });
}

}  // namespace tilesim::reference
