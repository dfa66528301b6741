// The conversions between floats and integers. Compiled once for each target.
#if defined(TILESIM_SFPU_ROUNDING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_SFPU_ROUNDING_INL_H
#undef TILESIM_SFPU_ROUNDING_INL_H
#else
#define TILESIM_SFPU_ROUNDING_INL_H
#endif

#include "models/sfpu/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::sfpu::HWY_NAMESPACE {

// A fraction rounds up when it reaches a 23-bit threshold. So even an exact value can round up, when the random bits
// are zero, and a fraction of all ones does when the mode is towards zero.

HWY_INLINE Words round_mantissa(Words value, Words threshold, int dropped) {
    const Words fraction = value & all((1U << dropped) - 1);
    const Mask down = less(fraction, hn::ShiftRightSame(threshold, kMantissaBits - dropped));
    const Words rounded = value - fraction + hn::IfThenZeroElse(down, all(1U << dropped));
    const Words exponent = exponent_of(value);
    return hn::IfThenZeroElse(is_zero(exponent), choose(exponent == all(255), value & all(~kMantissa), rounded));
}

HWY_INLINE Words shift_and_round(Words magnitude, Words shift, Words threshold) {
    const Words fraction = hn::ShiftRight<32 - kMantissaBits>(hn::ShiftLeft<1>(magnitude) << (all(31) - shift));
    return (magnitude >> shift) + hn::IfThenZeroElse(less(fraction, threshold), all(1));
}

// Magnitudes below one half give zero in every mode, and those from 65,536 on give at least that.
HWY_INLINE Words round_to_integer(Words value, Words threshold) {
    const Words shift = all(kBias + kMantissaBits) - smaller(exponent_of(value), all(kBias + 16));
    const Words rounded = shift_and_round(significand_of(value), shift & all(31), threshold);
    return hn::IfThenZeroElse(less(all(kMantissaBits + 1), shift), rounded);
}

inline void sfp_stoch_rnd(const Operation& op, const VectorContext& vector) {
    using namespace rounding;
    Lanes thresholds;
    if (op.rounding == kNearest || op.rounding == kTowardsZero) {
        if (op.traits().rounding_always_draws) {
            vector.skip_random_bits();
        }
        thresholds = broadcast(op.rounding == kNearest ? kHiddenBit / 2 : kMantissa);
    } else {
        thresholds = computed([](Words bits) { return bits & all(kMantissa); }, vector.draw_random_bits());
    }
    const unsigned kind = op.mode % kImmediateShift;  // the vendor's fast exp relies on floats ignoring that bit
    if (kind <= kTo7Bits) {
        const int dropped = kind == kTo7Bits ? 16 : 13;
        // To compare with all of a threshold is to round it up.
        const uint32_t spare = op.traits().rounding_always_draws ? 0 : kMantissa >> dropped;
        const auto round = [=](Words c, Words threshold) { return round_mantissa(c, threshold + all(spare), dropped); };
        return write_result(op, vector, round, vector[op.vc], thresholds);
    }

    const bool is_signed = op.has(1);
    const uint32_t limit = (kind >= kToUInt16 ? 0xffffU : 0xffU) >> (is_signed ? 1 : 0);
    const auto clamped = [limit = all(limit), sign = all(is_signed ? kSign : 0)](Words c, Words magnitude) {
        return hn::IfThenZeroElse(is_zero(magnitude), hn::Min(magnitude, limit) | (c & sign));
    };
    if (from_integer(op.mode)) {
        const auto round = [=](Words c, Words shift, Words threshold) {
            return clamped(c, shift_and_round(magnitude_of(c), shift & all(31), threshold));
        };
        const Lanes shifts = op.has(kImmediateShift) ? broadcast(op.immediate) : vector[op.vb];
        write_result(op, vector, round, vector[op.vc], shifts, thresholds);
    } else {
        const auto round = [=](Words c, Words threshold) { return clamped(c, round_to_integer(c, threshold)); };
        write_result(op, vector, round, vector[op.vc], thresholds);
    }
}

// Seven of the bits that do not fit are weighed against seven random ones.
HWY_INLINE Words stochastic_float(Words magnitude, Words random) {
    const Words zeros = count_leading_zeros(magnitude);
    const Words normalised = magnitude << (zeros & all(31));
    const Words truncated = as_exponent(all(kBias + 30) - zeros) + hn::ShiftRight<8>(normalised);
    const Mask up = less(hn::ShiftRight<9>(random) & all(0xfe), normalised & all(0xfe));
    return hn::IfThenZeroElse(is_zero(magnitude), truncated + one_if(up));
}

inline void sfpcast(const Operation& op, const VectorContext& vector) {
    const Lanes& source = vector[op.vc];
    switch (op.mode % 4) {
        case cast::kToFloat:
            return write_result(
                op, vector, [](Words c) { return sign_of(c) | integer_to_float(magnitude_of(c)); }, source);
        case cast::kToFloatStochastic: {
            const auto convert = [](Words c, Words random) {
                return sign_of(c) | stochastic_float(magnitude_of(c), random);
            };
            return write_result(op, vector, convert, source, vector.draw_random_bits());
        }
        default: {
            const Words sign = all(op.mode % 4 == cast::kFlipRepresentation ? kSign : 0);
            return write_result(
                op, vector, [=](Words c) { return (c & sign) | integer_magnitude(c); }, source);
        }
    }
}

}  // namespace tilesim::sfpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
