// Reductions in a stated order. They share no arithmetic with the hardware models.
#pragma once

#include <array>
#include <optional>

#include "sim/reference/number_format.h"

namespace tilesim::reference {

// A NaN wins Max and Min, and loses MaxNum and MinNum. In all four, -0 is less than 0.
enum class Operation : uint8_t { Sum, Prod, Max, Min, MaxNum, MinNum };
constexpr std::array<std::string_view, 6> kOperationNames{"sum", "prod", "max", "min", "maxnum", "minnum"};

constexpr bool selects(Operation operation) { return operation >= Operation::Max; }
constexpr bool selects_largest(Operation operation) {
    return operation == Operation::Max || operation == Operation::MaxNum;
}

enum class Order : uint8_t {
    Sequential,  // (((a+b)+c)+d)+e
    Pairwise,    // ((a+b)+(c+d))+e: a value with no neighbour goes up a level
    Halving,     // ((a+e)+c)+(b+d): as if absent lanes made the length a power of two
    Ternary,     // ((a+b)+c)+(d+e)
};
constexpr std::array<std::string_view, 4> kOrderNames{"sequential", "pairwise", "halving", "ternary"};

// The value of the format that leaves every other unchanged. Only a format with no zero lacks one, for Sum.
std::optional<double> neutral(Operation operation, const NumberFormat& format);

// Rounds to the format after each step. The lanes, of which there is at least one, are overwritten.
double reduce(std::span<double> lanes, Operation operation, Order order, const NumberFormat& format);

}  // namespace tilesim::reference
