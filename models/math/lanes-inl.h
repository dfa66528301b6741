// The floating-point arithmetic of MatrixUnitArithmetic.md, for one vector of columns. Compiled once for each target.
#if defined(TILESIM_MATH_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_MATH_LANES_INL_H
#undef TILESIM_MATH_LANES_INL_H
#else
#define TILESIM_MATH_LANES_INL_H
#endif

#include "models/math/cells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::datapath::HWY_NAMESPACE {

constexpr int kBias = 127;
constexpr int kFractionBits = 10;  // of a product, and of a sum of products

// A signed fixed-point number and its biased exponent, which is 0 only for a zero.
struct Term {
    Cells exponent;
    Cells value;
};

// 2 to the power of (n - 1) for n up to 16, and 0 for n = 0. Most targets cannot shift 16-bit lanes one by one.
HWY_INLINE Cells one_hot(Cells n) {
    alignas(16) static constexpr uint8_t kPowers[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    alignas(16) static constexpr uint8_t kLowBytes[16] = {0, 0, 2, 2, 4, 4, 6, 6, 8, 8, 10, 10, 12, 12, 14, 14};
    const hn::Repartition<uint8_t, CellTag> bytes;
    const auto in_both_bytes = hn::TableLookupBytes(hn::BitCast(bytes, n), hn::LoadDup128(bytes, kLowBytes));
    const auto index = hn::Sub(in_both_bytes, hn::BitCast(bytes, all(0x0901)));
    return hn::BitCast(kCells, hn::TableLookupBytesOr0(hn::LoadDup128(bytes, kPowers), index));
}

// The term's value at the exponent `common`, with ties upwards. Negated, the multiplier for no shift fits its lane.
HWY_INLINE Cells align(Term term, Cells common) {
    const Cells multiplier = one_hot(excess(hn::Add(term.exponent, all(16)), common));
    return hn::MulFixedPoint15(hn::Neg(term.value), hn::Neg(multiplier));
}

// The same with ties away from zero. `quarters` is four times the value, less one if that is negative, which settles
// the ties. `reach` is the exponent plus kAlignmentReach.
constexpr int kAlignmentReach = 14;
HWY_INLINE Cells align_quarters(Cells quarters, Cells reach, Cells common) {
    return hn::MulFixedPoint15(quarters, one_hot(excess(reach, common)));
}

// A datum with all its mantissa bits, at the exponent `common`.
HWY_INLINE Cells align_datum(Halves datums, Cells common) {
    const Cells quarters = hn::Xor(shift_down<3>(significand_of(datums)), signs_of(datums));
    const Cells reach = hn::Add(exponent_of(datums), all(kAlignmentReach));
    return hn::IfThenZeroElse(is_zero(datums), align_quarters(quarters, reach, common));
}

// A multiplier's input. The high half of SrcA's bits times SrcB's is their product in quarters.
struct Factor {
    Cells exponent;  // plus kNonZero, so that a sum reaches twice that only if neither factor is zero
    Cells bits;
};
constexpr int kNonZero = 0x400;

// A zero keeps its bits: its products are too small to survive alignment, and alone they underflow.
HWY_INLINE Factor factor(Halves datums, Cells magnitude) {
    return {hn::IfThenZeroElse(is_zero(datums), hn::Or(exponent_of(datums), all(kNonZero))),
            negate_where(signs_of(datums), magnitude)};
}

// Five bits of the significand, in bits 14:10. Bit 0 is set to pull a negative product down by one quarter.
HWY_INLINE Factor src_a_factor(Halves datums, unsigned phase) {
    if ((phase & 1) == 0) {
        return factor(datums, hn::Or(hn::And(shift_down<1>(datums.high), all(0x3c00)), all(0x4001)));
    }
    return factor(datums, hn::Or(hn::And(hn::ShiftLeft<4>(significand_of(datums)), all(0x7c00)), all(1)));
}

// Seven bits of the significand, in bits 14:8.
HWY_INLINE Factor src_b_factor(Halves datums, unsigned phase) {
    if ((phase & 2) == 0) {
        return factor(datums, hn::Or(hn::And(shift_down<1>(datums.high), all(0x3f00)), all(0x4000)));
    }
    return factor(datums, hn::And(hn::ShiftLeft<6>(significand_of(datums)), all(0x7f00)));
}

// A lane's sum, once `excess_exponent` is taken off. The later phases multiply bits that are worth less.
HWY_INLINE Term lane_sum(Cells value, Cells exponent, int excess_exponent, unsigned phase) {
    const int phase_shift = ((phase & 1) != 0 ? 5 : 0) + ((phase & 2) != 0 ? 7 : 0);
    const Cells rebiased = excess(exponent, all(excess_exponent + phase_shift));
    return {rebiased, hn::IfThenZeroElse(hn::Eq(rebiased, all(0)), value)};
}
constexpr int kProductExcess = 2 * kNonZero + kBias;

// Lays a result out as Dst holds it. `rounded` is the IEEE form of the accumulator's magnitude, taken as an integer.
HWY_INLINE Halves encode(Halves rounded, Cells signs, Cells common, int fraction_bits) {
    const Cells exponent = hn::Add(shift_down<7>(rounded.high), hn::Sub(common, all(kBias + fraction_bits)));
    const auto zero = hn::Or(hn::Lt(exponent, all(1)), hn::Eq(rounded.high, all(0)));
    const auto infinite = hn::Gt(exponent, all(254));
    const Cells mantissa = hn::IfThenZeroElse(infinite, hn::And(hn::ShiftLeft<8>(rounded.high), all(0x7f00)));
    const Cells high = hn::Or3(hn::And(signs, all(kSignBit)), mantissa, hn::Min(exponent, all(255)));
    return {hn::IfThenZeroElse(zero, high), hn::IfThenZeroElse(hn::Or(zero, infinite), rounded.low)};
}

// The host's conversion finds the leading one.
HWY_INLINE Words normalise(Words magnitude) {
    return hn::BitCast(kWords, hn::ConvertTo(hn::RebindToFloat<WordTag>(), magnitude));
}

// Rounds a sum with ten fraction bits to BF16. Its magnitude can need all 16 bits, so the signs come separately.
HWY_INLINE Cells round_to_bf16(Cells sum, Cells signs, Cells common) {
    const Columns magnitude = join(all(0), negate_where(signs, sum));
    const Words half_unit = hn::Set(kWords, 0x8000);
    const Halves rounded =
        split(hn::Add(normalise(magnitude.even), half_unit), hn::Add(normalise(magnitude.odd), half_unit));
    return encode(rounded, signs, common, kFractionBits).high;
}

template <typename... Terms>
HWY_INLINE Cells common_exponent(Halves old, Terms... terms) {
    Cells common = exponent_of(old);
    ((common = hn::Max(common, terms.exponent)), ...);
    return common;
}

// One or two lane sums plus a 16-bit Dst datum.
template <typename... Terms>
HWY_INLINE Cells accumulate_narrow(Cells old_cell, Terms... terms) {
    const Halves old{old_cell, all(0)};
    const Cells common = common_exponent(old, terms...);
    Cells sum = align_datum(old, common);
    Cells clamped = sum;  // keeps the sign when the sum wraps
    const auto add = [&](Cells aligned) HWY_ATTR {
        sum = hn::Add(sum, aligned);
        clamped = hn::SaturatedAdd(clamped, aligned);
    };
    (add(align(terms, common)), ...);
    return round_to_bf16(sum, hn::BroadcastSignBit(clamped), common);
}

// `doubled` is twice a value. Gives that value at the exponent `common`, with ties upwards.
HWY_INLINE Columns align_wide(Columns doubled, Cells exponent, Cells common) {
    const Columns shift = join(all(0), hn::Min(hn::Sub(common, exponent), all(31)));
    const Words one = hn::Set(kWords, 1);
    return {hn::ShiftRight<1>(hn::Add(hn::Shr(doubled.even, shift.even), one)),
            hn::ShiftRight<1>(hn::Add(hn::Shr(doubled.odd, shift.odd), one))};
}

// Twice the magnitude, as a float with ties away from zero: where bits are dropped, an extra one breaks the tie.
HWY_INLINE Words round_to_fp32(Words sum) {
    const Words magnitude = hn::Abs(sum);
    const Words inexact = hn::VecFromMask(kWords, hn::Gt(magnitude, hn::Set(kWords, 0xffffff)));
    return normalise(hn::Sub(hn::Add(magnitude, magnitude), inexact));
}

// One or two lane sums plus a 32-bit Dst datum, with 23 fraction bits.
template <typename... Terms>
HWY_INLINE Halves accumulate_wide(Halves old, Terms... terms) {
    const Cells common = common_exponent(old, terms...);
    const auto zero = is_zero(old);
    const Columns significand = join(hn::IfThenZeroElse(zero, shift_down<8>(hn::Or(old.high, all(kSignBit)))),
                                     hn::IfThenZeroElse(zero, old.low));
    const Columns magnitude =
        align_wide({hn::Add(significand.even, significand.even), hn::Add(significand.odd, significand.odd)},
                   exponent_of(old), common);
    const Columns signs = join(signs_of(old), signs_of(old));
    Columns sum{negate_where(signs.even, magnitude.even), negate_where(signs.odd, magnitude.odd)};
    const auto add = [&](Term term) HWY_ATTR {
        const Columns value = join(term.value, all(0));
        const Columns aligned =
            align_wide({hn::ShiftRight<2>(value.even), hn::ShiftRight<2>(value.odd)}, term.exponent, common);
        sum = {hn::Add(sum.even, aligned.even), hn::Add(sum.odd, aligned.odd)};
    };
    (add(terms), ...);
    return encode(split(round_to_fp32(sum.even), round_to_fp32(sum.odd)), split(sum.even, sum.odd).high, common, 24);
}

// Adds lane sums to row `i` of Dst, in which an invalid row counts as zero.
template <typename... Terms>
HWY_INLINE void accumulate(const Operands& operands, unsigned i, unsigned column, Terms... terms) {
    Row& high = operands.dst.high(i);
    const Cells old = hn::And(load(high, column), all(operands.dst.valid(i) ? -1 : 0));
    if (operands.wide) {
        Row& low = operands.dst.low(i);
        const Halves result = accumulate_wide({old, load(low, column)}, terms...);
        store(result.high, high, column);
        store(result.low, low, column);
    } else {
        store(accumulate_narrow(old, terms...), high, column);
    }
}

// Replaces row `i` of Dst with a sum of two datums, which 32 bits hold exactly.
HWY_INLINE void assign(const Operands& operands, unsigned i, unsigned column, Term term) {
    const Cells signs = hn::BroadcastSignBit(term.value);
    if (operands.wide) {
        const Columns magnitude = join(all(0), hn::Abs(term.value));
        const Halves result =
            encode(split(normalise(magnitude.even), normalise(magnitude.odd)), signs, term.exponent, kFractionBits);
        store(result.high, operands.dst.high(i), column);
        store(result.low, operands.dst.low(i), column);
    } else {
        store(round_to_bf16(term.value, signs, term.exponent), operands.dst.high(i), column);
    }
}

}  // namespace tilesim::datapath::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
