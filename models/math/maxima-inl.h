// GMPOOL's loops over rows. Compiled once for each target.
#if defined(TILESIM_MATH_MAXIMA_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_MATH_MAXIMA_INL_H
#undef TILESIM_MATH_MAXIMA_INL_H
#else
#define TILESIM_MATH_MAXIMA_INL_H
#endif

#include "models/math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::datapath::HWY_NAMESPACE {

// Integers that order like the datums, once `scale` is added to their exponents: the exponent above the significand,
// complemented for a negative datum.
HWY_INLINE Halves rank_of(Halves datums, int scale) {
    const Cells signs = signs_of(datums);
    return {hn::Xor(hn::Add(exponent_of(datums), all(scale)), signs), hn::Xor(significand_of(datums), signs)};
}

HWY_INLINE Halves datum_of(Halves rank, int bias) {
    const Cells signs = signs_of(rank);
    const Cells exponent = hn::Xor(rank.high, signs);
    const Cells significand = hn::Xor(rank.low, signs);
    const Cells high = hn::Or3(hn::And(signs, all(kSignBit)), hn::And(significand, all(0x7f00)),
                               hn::And(hn::Sub(exponent, all(bias)), all(0xff)));
    return {hn::IfThenZeroElse(hn::Eq(exponent, all(0)), high), hn::ShiftLeft<8>(significand)};
}

// An invalid row stands for minus infinity.
HWY_INLINE Halves maximum_so_far(const Operands& operands, unsigned column) {
    const DstSpan& dst = operands.dst;
    if (!dst.readable(0)) {
        return {all(-1), all(operands.wide ? -1 : 0)};
    }
    return {load(dst.high(0), column), operands.wide ? load(dst.low(0), column) : all(0)};
}

HWY_INLINE void store_maxima(Halves maxima, const Operands& operands, unsigned column) {
    for (unsigned i = 0; i < operands.dst.rows; ++i) {
        store(i == 0 ? maxima.high : all(0), operands.dst.high(i), column);
        if (operands.wide) {
            store(i == 0 ? maxima.low : all(0), operands.dst.low(i), column);
        }
    }
}

inline void fold_maxima(const Operands& operands) {
    const bool fp16 = operands.style == Style::Fp16;
    const bool packed = fp16 && !operands.wide;
    const int exponent_bits = fp16 ? 0x1f : 0xff;
    const int bias = packed ? kFp16Bias : kBias;
    // Inferred: FP16 keeps its value on the way to a 32-bit Dst.
    const int rebias = fp16 && operands.wide ? 2 * (kBias - kFp16Bias) : 0;
    const Halves src_bits{all(0xff00 | exponent_bits), all(operands.style == Style::Bf16 ? 0 : kTf32LowBits)};
    for (unsigned column = 0; column < kColumns; column += kStep) {
        const Halves old = maximum_so_far(operands, column);
        const Halves start =
            rank_of(packed ? unpack_fp16(old.high) : Halves{old.high, hn::And(old.low, all(kTf32LowBits))}, bias);
        Columns best = join(start.high, start.low);
        for (unsigned k = 0; k < kDepth; ++k) {
            if (const int scale = operands.b->high[k] & 0xff; scale != 0) {
                const Halves a = load(operands.a[k], column);
                const Halves rank = rank_of({hn::And(a.high, src_bits.high), hn::And(a.low, src_bits.low)},
                                            (scale & exponent_bits) + rebias);
                const Columns next =
                    join(hn::IfThenZeroElse(is_zero(a), rank.high), hn::IfThenZeroElse(is_zero(a), rank.low));
                best = {hn::Max(best.even, next.even), hn::Max(best.odd, next.odd)};
            }
        }
        const Halves maxima = datum_of(split(best.even, best.odd), bias);
        store_maxima({packed ? pack_fp16(maxima) : maxima.high, maxima.low}, operands, column);
    }
}

}  // namespace tilesim::datapath::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
