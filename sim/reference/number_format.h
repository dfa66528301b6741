#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace tilesim::reference {

constexpr size_t kBlockLength = 16;  // the values that share an exponent in a block float

// A set of numbers, and how a real number is rounded into it. It says nothing of how they are stored.
struct NumberFormat {
    enum class Kind : uint8_t { Float, FloatWithoutDenormals, BlockFloat, Integer };
    enum class Overflow : uint8_t { ToInfinity, ToNan, Saturates, Wraps };

    std::string_view name;
    Kind kind;
    Overflow overflow;
    int bits;          // of the significand, with its leading one
    int min_exponent;  // of a normal number
    double lowest;     // finite, as is the highest
    double highest;

    bool is_integer() const { return kind == Kind::Integer; }
    bool shares_exponents() const { return kind == Kind::BlockFloat; }
    bool has_infinity() const { return overflow == Overflow::ToInfinity; }
    bool has_nan() const { return has_infinity() || overflow == Overflow::ToNan; }

    double smallest_normal() const;
    double spacing(double value) const;  // one ULP at this value

    // To nearest, with ties to even. A block float is alone in its block. A NaN stays one in every format.
    double round(double value) const;
    void round_row(std::span<double> values) const;  // in blocks, if the format has them
};

struct FormatName {
    std::string_view name;
    const NumberFormat* format;
};

// Each format under the vendor's, MLIR's and NumPy's names. No two differ only in letter case.
std::span<const FormatName> format_names();

const NumberFormat& format_named(std::string_view exact_name);  // throws std::out_of_range

}  // namespace tilesim::reference
