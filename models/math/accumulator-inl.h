// Adds the lanes' sums to Dst, and rounds the result. Compiled once for each target.
#if defined(TILESIM_MATH_ACCUMULATOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_MATH_ACCUMULATOR_INL_H
#undef TILESIM_MATH_ACCUMULATOR_INL_H
#else
#define TILESIM_MATH_ACCUMULATOR_INL_H
#endif

#include "models/math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::datapath::HWY_NAMESPACE {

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

// FP16 has no infinity: a result that is too large becomes the largest magnitude.
HWY_INLINE Cells encode_fp16(Halves rounded, Cells signs, Cells common) {
    const Cells exponent = hn::Add(shift_down<7>(rounded.high), hn::Sub(common, all(kBias + kFractionBits)));
    const auto zero = hn::Or(hn::Lt(exponent, all(1)), hn::Eq(rounded.high, all(0)));
    const Cells magnitude = hn::Or3(hn::And(hn::ShiftLeft<8>(rounded.high), all(0x7f00)),
                                    hn::And(shift_down<8>(rounded.low), all(0xe0)), exponent);
    const Cells bounded = hn::IfThenElse(hn::Gt(exponent, all(31)), all(0x7fff), magnitude);
    return hn::IfThenZeroElse(zero, hn::Or(hn::And(signs, all(kSignBit)), bounded));
}

// Rounds a sum with ten fraction bits to a cell. Its magnitude can need all 16 bits, so the signs come separately.
template <bool Fp16>
HWY_INLINE Cells round_to_cell(Cells sum, Cells signs, Cells common) {
    const Columns magnitude = as_low(negate_where(signs, sum));
    const Words half_unit = hn::Set(kWords, Fp16 ? 0x1000 : 0x8000);
    const Halves rounded =
        split(hn::Add(normalise(magnitude.even), half_unit), hn::Add(normalise(magnitude.odd), half_unit));
    return Fp16 ? encode_fp16(rounded, signs, common) : encode(rounded, signs, common, kFractionBits).high;
}

template <typename... Terms>
HWY_INLINE Cells common_exponent(Halves old, Terms... terms) {
    Cells common = exponent_of(old);
    ((common = hn::Max(common, terms.exponent)), ...);
    return common;
}

// One or two lane sums plus a 16-bit Dst datum.
template <bool Fp16, typename... Terms>
HWY_INLINE Cells accumulate_narrow(Cells old_cell, Terms... terms) {
    const Halves old = Fp16 ? unpack_fp16(old_cell) : Halves{old_cell, all(0)};
    const Cells common = common_exponent(old, terms...);
    Cells sum = align_datum(old, common, is_zero(old));
    Cells clamped = sum;  // keeps the sign when the sum wraps
    const auto add = [&](Cells aligned) HWY_ATTR {
        sum = hn::Add(sum, aligned);
        clamped = hn::SaturatedAdd(clamped, aligned);
    };
    (add(align(terms, common)), ...);
    return round_to_cell<Fp16>(sum, hn::BroadcastSignBit(clamped), common);
}

// Shifts right by one place more than `places`, with ties upwards.
HWY_INLINE Columns shift_and_round(Columns value, Cells places) {
    const Columns shift = as_low(hn::Min(places, all(31)));
    const Words one = hn::Set(kWords, 1);
    return {hn::ShiftRight<1>(hn::Add(hn::Shr(value.even, shift.even), one)),
            hn::ShiftRight<1>(hn::Add(hn::Shr(value.odd, shift.odd), one))};
}

// Twice the magnitude, as a float with ties away from zero: where bits are dropped, an extra one breaks the tie.
HWY_INLINE Words round_to_fp32(Words sum) {
    const Words magnitude = hn::Abs(sum);
    const Words inexact = hn::VecFromMask(kWords, hn::Gt(magnitude, hn::Set(kWords, 0xffffff)));
    return normalise(hn::Sub(hn::Add(magnitude, magnitude), inexact));
}

// A sum of all ones has no leading digit to find, and comes out as minus sixteen.
HWY_INLINE void misnormalise(Columns& sum, bool& struck) {
    const auto even = hn::Eq(sum.even, hn::Set(kWords, -1));
    const auto odd = hn::Eq(sum.odd, hn::Set(kWords, -1));
    if (HWY_UNLIKELY(!hn::AllFalse(kWords, hn::Or(even, odd)))) {
        const Words minus_sixteen = hn::Set(kWords, -(16 << 23));
        sum = {hn::IfThenElse(even, minus_sixteen, sum.even), hn::IfThenElse(odd, minus_sixteen, sum.odd)};
        struck = true;
    }
}

// One or two lane sums plus a 32-bit Dst datum, with 23 fraction bits.
template <typename... Terms>
HWY_INLINE Halves accumulate_wide(Halves old, bool* misnormalised, Terms... terms) {
    const Cells common = common_exponent(old, terms...);
    const auto zero = is_zero(old);
    const Columns significand = join(hn::IfThenZeroElse(zero, shift_down<8>(hn::Or(old.high, all(kSignBit)))),
                                     hn::IfThenZeroElse(zero, old.low));
    const Columns magnitude =
        shift_and_round({hn::Add(significand.even, significand.even), hn::Add(significand.odd, significand.odd)},
                        hn::Sub(common, exponent_of(old)));
    const Columns highs{hn::BitCast(kWords, even_to_odd(old.high)), hn::BitCast(kWords, old.high)};
    const Columns signs{hn::BroadcastSignBit(highs.even), hn::BroadcastSignBit(highs.odd)};
    Columns sum{negate_where(signs.even, magnitude.even), negate_where(signs.odd, magnitude.odd)};
    const auto add = [&](Term term) HWY_ATTR {
        const Columns aligned = shift_and_round(as_high(term.value), hn::Sub(hn::Add(common, all(2)), term.exponent));
        sum = {hn::Add(sum.even, aligned.even), hn::Add(sum.odd, aligned.odd)};
    };
    (add(terms), ...);
    if (misnormalised != nullptr) {
        misnormalise(sum, *misnormalised);
    }
    return encode(split(round_to_fp32(sum.even), round_to_fp32(sum.odd)), split(sum.even, sum.odd).high, common, 24);
}

// Adds lane sums to Dst, in which an invalid row counts as zero.
template <bool Fp16, typename... Terms>
HWY_INLINE void accumulate(const Operands& operands, Place at, Terms... terms) {
    const DstSpan& dst = operands.dst;
    const Cells old = hn::And(load_high(dst, at), readable(dst, at));
    if (operands.wide) {
        const Halves result = accumulate_wide({old, load_low(dst, at)}, operands.misnormalised, terms...);
        store_high(result.high, dst, at);
        store_low(result.low, dst, at);
    } else {
        store_high(accumulate_narrow<Fp16>(old, terms...), dst, at);
    }
}

// Writes a sum of two datums, which 32 bits hold exactly, to Dst.
template <bool Fp16>
HWY_INLINE void assign(const Operands& operands, Place at, Term term) {
    const Cells signs = hn::BroadcastSignBit(term.value);
    if (operands.wide) {
        const Columns magnitude = as_low(hn::Abs(term.value));
        const Halves result =
            encode(split(normalise(magnitude.even), normalise(magnitude.odd)), signs, term.exponent, kFractionBits);
        store_high(result.high, operands.dst, at);
        store_low(result.low, operands.dst, at);
    } else {
        store_high(round_to_cell<Fp16>(term.value, signs, term.exponent), operands.dst, at);
    }
}

}  // namespace tilesim::datapath::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
