// The arithmetic instructions on integers, which Src and Dst hold as sign and magnitude. Compiled once for each target.
#if defined(TILESIM_MATH_INTEGERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_MATH_INTEGERS_INL_H
#undef TILESIM_MATH_INTEGERS_INL_H
#else
#define TILESIM_MATH_INTEGERS_INL_H
#endif

#include "models/math/maxima-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::datapath::HWY_NAMESPACE {

// Bits of a Src datum's magnitude.
struct Slice {
    int first;
    int mask;
};
constexpr Slice kWholeMagnitude{0, 0x3ff};
constexpr Slice src_a_slice(unsigned phase) { return (phase & 1) != 0 ? Slice{0, 0x1f} : Slice{5, 0x7}; }
constexpr Slice src_b_slice(unsigned phase) { return (phase & 2) != 0 ? Slice{0, 0xf} : Slice{4, 0x3f}; }

HWY_INLINE Cells integer_of(Halves datums, Slice slice, bool flush = true) {
    const Cells magnitude = hn::ShiftRightSame(shift_down<5>(significand_of(datums)), slice.first);
    const Cells value = negate_where(signs_of(datums), hn::And(magnitude, all(slice.mask)));
    return flush ? hn::IfThenZeroElse(is_zero(datums), value) : value;
}

HWY_INLINE Columns widen(Cells value, int shift = 0) {
    const Columns wide = join(hn::BroadcastSignBit(value), value);
    return {hn::ShiftLeftSame(wide.even, shift), hn::ShiftLeftSame(wide.odd, shift)};
}

// A high cell orders the magnitude's upper bits as it would a float's. `high_bits` are those of them that count.
HWY_INLINE Columns from_dst(Halves cells, int high_bits = 0x7fff) {
    const Cells upper = hn::Or(hn::ShiftLeft<7>(exponent_of(cells)), hn::And(shift_down<8>(cells.high), all(0x7f)));
    const Columns magnitude = join(hn::And(upper, all(high_bits)), cells.low);
    const Columns signs = join(signs_of(cells), signs_of(cells));
    return {negate_where(signs.even, magnitude.even), negate_where(signs.odd, magnitude.odd)};
}

HWY_INLINE Halves to_dst(Columns value) {
    const Halves magnitude = split(hn::Abs(value.even), hn::Abs(value.odd));
    return {hn::Or3(hn::And(split(value.even, value.odd).high, all(kSignBit)),
                    hn::And(hn::ShiftLeft<8>(magnitude.high), all(0x7f00)), shift_down<7>(magnitude.high)),
            magnitude.low};
}

HWY_INLINE Words add_saturating(Words old, Words term) {
    const Words zero = hn::Zero(kWords);
    const Words least = hn::Sub(hn::Set(kWords, -INT32_MAX), hn::Min(term, zero));
    const Words most = hn::Sub(hn::Set(kWords, INT32_MAX), hn::Max(term, zero));
    return hn::Add(hn::Min(hn::Max(old, least), most), term);
}

HWY_INLINE void put_integers(const DstSpan& dst, Place at, Columns value, bool onto_dst) {
    if (onto_dst) {
        const Cells kept = readable(dst, at);
        const Columns old = from_dst({hn::And(load_high(dst, at), kept), hn::And(load_low(dst, at), kept)});
        value = {add_saturating(old.even, value.even), add_saturating(old.odd, value.odd)};
    }
    const Halves cells = to_dst(value);
    store_high(cells.high, dst, at);
    store_low(cells.low, dst, at);
}

// The slices are so short that sixteen products fit a cell, until the sum is shifted back into place.
inline void multiply_integer_matrices(const Operands& operands) {
    const Slice a_slice = src_a_slice(operands.phase);
    const Slice b_slice = src_b_slice(operands.phase);
    const unsigned rows = operands.dst.rows;
    Row b[DstSpan::kMaxRows];
    for_each_place(rows, [&](Place at) HWY_ATTR {
        store(integer_of(load(operands.b, at), b_slice, operands.flush_b), b[at.first], b[at.last], at.column);
    });
    for (unsigned column = 0; column < kColumns; column += kStep) {
        Cells a[kDepth];
        for (unsigned k = 0; k < kDepth; ++k) {
            a[k] = integer_of(load(operands.a[k], column), a_slice);
        }
        for (unsigned row = 0; row < rows; row += kRowStep) {
            const Place at(row, rows, column);
            Cells sum = all(0);
#pragma GCC unroll 16
            for (unsigned k = 0; k < kDepth; ++k) {
                sum = hn::Add(sum, hn::Mul(a[k], by_row(b[at.first][k], b[at.last][k])));
            }
            put_integers(operands.dst, at, widen(sum, a_slice.first + b_slice.first), true);
        }
    }
}

inline void multiply_integers(const Operands& operands, Broadcast broadcast) {
    const Slice a_slice = src_a_slice(operands.phase);
    const Slice b_slice = src_b_slice(operands.phase);
    for_each_place(DstSpan::kMaxRows, [&](Place at) HWY_ATTR {
        const Cells a = integer_of(load(operands.a, at), a_slice);
        const Cells b = integer_of(load(operands.b, at, broadcast), b_slice, operands.flush_b);
        put_integers(operands.dst, at, widen(hn::Mul(a, b), a_slice.first + b_slice.first), true);
    });
}

inline void add_integers(const Operands& operands, Broadcast broadcast, bool subtract, bool onto_dst) {
    for_each_place(DstSpan::kMaxRows, [&](Place at) HWY_ATTR {
        const Cells a = integer_of(load(operands.a, at), kWholeMagnitude);
        const Cells b = integer_of(load(operands.b, at, broadcast), kWholeMagnitude, operands.flush_b);
        put_integers(operands.dst, at, widen(subtract ? hn::Sub(a, b) : hn::Add(a, b)), onto_dst);
    });
}

// It compares 19 bits of Dst's magnitude, and writes 13 back.
inline void fold_integer_maxima(const Operands& operands) {
    for (unsigned column = 0; column < kColumns; column += kStep) {
        Columns best = from_dst(maximum_so_far(operands, column), 0x7);
        for (unsigned k = 0; k < kDepth; ++k) {
            if ((operands.b->high[k] & 0xff) != 0) {
                const Columns next = widen(integer_of(load(operands.a[k], column), kWholeMagnitude));
                best = {hn::Max(best.even, next.even), hn::Max(best.odd, next.odd)};
            }
        }
        const Halves cells = to_dst(best);
        store_maxima({hn::And(cells.high, all(kSignBit)), hn::And(cells.low, all(0x1fff))}, operands, column);
    }
}

}  // namespace tilesim::datapath::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
