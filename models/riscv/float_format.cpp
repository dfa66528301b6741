#include "models/riscv/float_format.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tilesim::riscv {

double FloatFormat::value_of(uint32_t bits) const {
    const int bias = (1 << (exponent_bits - 1)) - 1;
    const int exponent = std::max(static_cast<int>(magnitude(bits) >> mantissa_bits), 1);
    const uint32_t significand = magnitude(bits) - (static_cast<uint32_t>(exponent - 1) << mantissa_bits);
    const double finite = std::ldexp(significand, exponent - bias - mantissa_bits);
    const double size = is_nan(bits) ? NAN : magnitude(bits) == infinity() ? INFINITY : finite;
    return (bits & sign_bit()) != 0 ? -size : size;
}

uint32_t FloatFormat::round(double value, uint32_t& flags) const {
    const uint32_t sign = std::signbit(value) ? sign_bit() : 0;
    if (!std::isfinite(value) || value == 0) {
        return std::isnan(value) ? quiet_nan() : sign | (value == 0 ? 0 : infinity());
    }
    const int bias = (1 << (exponent_bits - 1)) - 1;
    const int exponent = std::max(std::ilogb(value) + bias, 1);
    const double units = std::ldexp(std::abs(value), bias + mantissa_bits - exponent);
    const double whole = truncates ? std::floor(units) : std::nearbyint(units);
    // A significand that rounds up to the next power of two carries into the exponent.
    const uint64_t bits = (static_cast<uint64_t>(exponent - 1) << mantissa_bits) + static_cast<uint64_t>(whole);
    if (bits >= infinity()) {
        flags |= kOverflow | kInexact;
        return sign | (infinity() - (truncates ? 1 : 0));
    }
    if (whole != units) {
        flags |= (bits & infinity()) == 0 ? kUnderflow | kInexact : kInexact;
    }
    return sign | static_cast<uint32_t>(bits);
}

// Rounds to odd, so that the last bit remembers whatever the double had to drop.
double sum_for_rounding(double a, double b) {
    const double sum = a + b;
    const double lost = std::abs(a) >= std::abs(b) ? b - (sum - a) : a - (sum - b);
    const bool exact_or_odd = !std::isfinite(sum) || lost == 0 || (std::bit_cast<uint64_t>(sum) & 1) != 0;
    return exact_or_odd ? sum : std::nextafter(sum, lost * INFINITY);
}

}  // namespace tilesim::riscv
