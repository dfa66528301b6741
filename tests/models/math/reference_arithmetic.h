#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

// The matrix unit's arithmetic on real numbers, which doubles hold exactly here. Datums are IEEE bits.
namespace tilesim::test::reference {

// A number, and the power of two that the hardware carries with it.
struct Scaled {
    double value = 0;
    int scale = kNoScale;

    static constexpr int kNoScale = -127;
};

inline Scaled scaled(uint32_t bits) {
    const int scale = static_cast<int>(bits >> 23 & 0xff) - 127;
    const double magnitude = std::ldexp(1 + (bits & 0x7fffff) / 8388608.0, scale);
    return scale == Scaled::kNoScale ? Scaled{} : Scaled{bits >> 31 != 0 ? -magnitude : magnitude, scale};
}

inline double chop(double value, int unit) { return std::ldexp(std::trunc(std::ldexp(value, -unit)), unit); }
inline double ties_away(double value, int unit) { return std::ldexp(std::round(std::ldexp(value, -unit)), unit); }
inline double ties_up(double value, int unit) {
    const double units = std::ldexp(value, -unit);
    return std::ldexp(std::abs(units) < 0.25 ? 0 : std::floor(units + 0.5), unit);
}

// The leading `head` bits of a datum, or the `tail` bits after them.
inline Scaled slice(Scaled datum, bool second, int head, int tail) {
    const double leading = chop(datum.value, datum.scale + 1 - head);
    return second ? Scaled{chop(datum.value - leading, datum.scale + 1 - head - tail), datum.scale - head}
                  : Scaled{leading, datum.scale};
}

inline Scaled product(uint32_t a_bits, uint32_t b_bits, unsigned phase) {
    if (scaled(a_bits).value == 0 || scaled(b_bits).value == 0) {
        return {};
    }
    const Scaled a = slice(scaled(a_bits), phase % 2 != 0, 5, 5);
    const Scaled b = slice(scaled(b_bits), phase / 2 != 0, 7, 4);
    return {a.value * b.value, a.scale + b.scale};
}

inline int largest_scale(std::span<const Scaled> terms, int least) {
    for (const Scaled& term : terms) {
        least = std::max(least, term.scale);
    }
    return least;
}

inline Scaled lane(std::span<const Scaled> terms) {
    Scaled sum{0, largest_scale(terms, Scaled::kNoScale)};
    for (const Scaled& term : terms) {
        sum.value += ties_away(term.value, sum.scale - 10);
    }
    return sum.scale == Scaled::kNoScale ? Scaled{} : sum;
}

inline uint32_t accumulate(const std::vector<Scaled>& lanes, uint32_t old_bits, bool wide) {
    const Scaled old = scaled(old_bits);
    const int unit = largest_scale(lanes, old.scale) - (wide ? 23 : 10);
    double sum = ties_away(old.value, unit);
    for (const Scaled& term : lanes) {
        sum += ties_up(term.value, unit);
    }
    const double rounded = sum == 0 ? 0 : ties_away(sum, std::ilogb(sum) - (wide ? 23 : 7));
    if (std::abs(rounded) < 0x1p-126) {
        return 0;
    }
    const double bounded = std::abs(rounded) >= 0x1p128 ? std::copysign(HUGE_VAL, rounded) : rounded;
    return std::bit_cast<uint32_t>(static_cast<float>(bounded));
}

}  // namespace tilesim::test::reference
