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
constexpr int kFp16Bias = 15;
constexpr int kFractionBits = 10;  // of a product, and of a sum of products

// A signed fixed-point number and its biased exponent, which is 0 only for a zero.
struct Term {
    Cells exponent;
    Cells value;
};

// 2 to the power of (n - 1), where `value` exceeds `floor` by n up to 16, and 0 where it does not exceed it.
HWY_INLINE Cells one_hot(Cells value, Cells floor) {
#if HWY_TARGET == HWY_AVX3  // the one target that shifts 16-bit lanes one by one; by 16 or more, it leaves 0
    const auto places = hn::BitCast(kUnsignedCells, hn::Sub(hn::Add(floor, all(16)), value));
    return hn::BitCast(kCells, hn::Shr(hn::Set(kUnsignedCells, 0x8000), places));
#else
    const Cells n = excess(value, floor);
    alignas(16) static constexpr uint8_t kPowers[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    alignas(16) static constexpr uint8_t kLowBytes[16] = {0, 0, 2, 2, 4, 4, 6, 6, 8, 8, 10, 10, 12, 12, 14, 14};
    const hn::Repartition<uint8_t, CellTag> bytes;
    const auto in_both_bytes = hn::TableLookupBytes(hn::BitCast(bytes, n), hn::LoadDup128(bytes, kLowBytes));
    const auto index = hn::Sub(in_both_bytes, hn::BitCast(bytes, all(0x0901)));
    return hn::BitCast(kCells, hn::TableLookupBytesOr0(hn::LoadDup128(bytes, kPowers), index));
#endif
}

// The term's value at the exponent `common`, with ties upwards. Negated, the multiplier for no shift fits its lane.
HWY_INLINE Cells align(Term term, Cells common) {
    const Cells multiplier = one_hot(hn::Add(term.exponent, all(16)), common);
    return hn::MulFixedPoint15(hn::Neg(term.value), hn::Neg(multiplier));
}

// The same with ties away from zero. `quarters` is four times the value, less one if that is negative, which settles
// the ties. `reach` is the exponent plus kAlignmentReach.
constexpr int kAlignmentReach = 14;
HWY_INLINE Cells align_quarters(Cells quarters, Cells reach, Cells common) {
    return hn::MulFixedPoint15(quarters, one_hot(reach, common));
}

// A datum with all its mantissa bits, at the exponent `common`.
HWY_INLINE Cells align_datum(Halves datums, Cells common, hn::Mask<CellTag> zero) {
    const Cells quarters = hn::Xor(shift_down<3>(significand_of(datums)), signs_of(datums));
    const Cells reach = hn::Add(exponent_of(datums), all(kAlignmentReach));
    return hn::IfThenZeroElse(zero, align_quarters(quarters, reach, common));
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

// The later phases multiply bits that are worth less.
constexpr int phase_shift(unsigned phase) { return ((phase & 1) != 0 ? 5 : 0) + ((phase & 2) != 0 ? 7 : 0); }

// A lane's sum, once `excess_exponent` is taken off.
HWY_INLINE Term lane_sum(Cells value, Cells exponent, int excess_exponent) {
    const Cells rebiased = excess(exponent, all(excess_exponent));
    return {rebiased, hn::IfThenZeroElse(hn::Eq(rebiased, all(0)), value)};
}

// FP16 operands reach a 32-bit Dst under its bias, where even their zero has an exponent.
HWY_INLINE Term widened_sum(Cells value, Cells exponent, int excess_exponent, int rebias, unsigned phase) {
    const Term sum = lane_sum(value, exponent, excess_exponent);
    const Cells widened =
        hn::IfThenElse(hn::Eq(sum.exponent, all(0)), all(kBias - 2 * kFp16Bias), hn::Add(sum.exponent, all(rebias)));
    return {hn::Sub(widened, all(phase_shift(phase))), sum.value};
}

// `exponent` is the sum of two factors' exponents.
template <bool Fp16>
HWY_INLINE Term product_term(Cells value, Cells exponent, const Operands& operands) {
    if (Fp16 && operands.wide) {
        return widened_sum(value, exponent, 2 * kNonZero, kBias - 2 * kFp16Bias, operands.phase);
    }
    return lane_sum(value, exponent, 2 * kNonZero + (Fp16 ? kFp16Bias : kBias) + phase_shift(operands.phase));
}

}  // namespace tilesim::datapath::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
