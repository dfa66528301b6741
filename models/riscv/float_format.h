#pragma once

#include <cstdint>

namespace tilesim::riscv {

// The accrued exception bits of fcsr.
enum FloatFlag : uint32_t { kInexact = 1, kUnderflow = 2, kOverflow = 4, kInvalid = 16 };

// An IEEE 754 binary format of at most 32 bits. A double holds each of its values exactly.
struct FloatFormat {
    int exponent_bits;
    int mantissa_bits;
    bool truncates = false;

    uint32_t sign_bit() const { return 1U << (exponent_bits + mantissa_bits); }
    uint32_t infinity() const { return ((1U << exponent_bits) - 1) << mantissa_bits; }
    uint32_t quiet_nan() const { return infinity() | 1U << (mantissa_bits - 1); }
    uint32_t magnitude(uint32_t bits) const { return bits & (sign_bit() - 1); }
    bool is_nan(uint32_t bits) const { return magnitude(bits) > infinity(); }
    bool is_signalling(uint32_t bits) const { return is_nan(bits) && magnitude(bits) < quiet_nan(); }
    bool is_subnormal(uint32_t bits) const { return (bits & infinity()) == 0 && magnitude(bits) != 0; }
    uint32_t flushed(uint32_t bits) const { return is_subnormal(bits) ? bits & sign_bit() : bits; }

    double value_of(uint32_t bits) const;
    uint32_t round(double value, uint32_t& flags) const;
};

// A sum that rounds to any FloatFormat as the exact one would.
double sum_for_rounding(double a, double b);

}  // namespace tilesim::riscv
