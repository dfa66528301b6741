// The binary digits of a double. A count of `bits` includes the leading one.
#pragma once

#include <bit>
#include <cstdint>

namespace tilesim::reference {

constexpr int kDoubleBits = 53;

constexpr double power_of_two(int exponent) { return std::bit_cast<double>(uint64_t(exponent + 1023) << 52); }

// The largest power of two that is not above the magnitude; 0 for 0.
inline double binade(double value) { return std::bit_cast<double>(std::bit_cast<uint64_t>(value) & 0x7FFULL << 52); }

inline double last_place(double value, int bits) { return binade(value) * power_of_two(1 - bits); }

inline double truncated(double value, int bits) {
    return std::bit_cast<double>(std::bit_cast<uint64_t>(value) & ~0ULL << (kDoubleBits - bits));
}

// The largest power of two of which the value, which is not 0, is a multiple.
inline double grain_of(double value) {
    const int zeros = std::countr_zero(std::bit_cast<uint64_t>(value) | 1ULL << 52);
    return last_place(value, kDoubleBits - zeros);
}

// Ties go to even. The value is less than 2^51 steps, and the step is a power of two.
inline double nearest_multiple(double value, double step) {
    const double anchor = step * 0x1.8p52;  // its last place is one step
    return (value + anchor) - anchor;
}

}  // namespace tilesim::reference
