// Vectors of register-file cells, and the fields of a datum. Compiled once for each target.
#if defined(TILESIM_MATH_CELLS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_MATH_CELLS_INL_H
#undef TILESIM_MATH_CELLS_INL_H
#else
#define TILESIM_MATH_CELLS_INL_H
#endif

#include <hwy/highway.h>

#include "models/math/datapath.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::datapath::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using CellTag = hn::CappedTag<int16_t, 2 * kColumns>;
using Cells = hn::Vec<CellTag>;
constexpr CellTag kCells;
constexpr hn::RebindToUnsigned<CellTag> kUnsignedCells;

// A vector holds some columns of one row, or on the widest hosts two whole rows.
constexpr hn::CappedTag<int16_t, kColumns> kRowCells;
using RowCells = hn::Vec<decltype(kRowCells)>;
constexpr unsigned kStep = hn::MaxLanes(kRowCells);
constexpr unsigned kRowStep = hn::MaxLanes(kCells) / kStep;

#if HWY_MAX_BYTES >= 64
HWY_INLINE Cells of_rows(RowCells first, RowCells last) { return hn::Combine(kCells, last, first); }
HWY_INLINE RowCells first_row_of(Cells cells) { return hn::LowerHalf(kRowCells, cells); }
HWY_INLINE RowCells last_row_of(Cells cells) { return hn::UpperHalf(kRowCells, cells); }
#else
HWY_INLINE Cells of_rows(RowCells first, RowCells /*last*/) { return first; }
HWY_INLINE RowCells first_row_of(Cells cells) { return cells; }
HWY_INLINE RowCells last_row_of(Cells cells) { return cells; }
#endif

// Where a vector lies among an instruction's rows. A lone row is both its first and its last.
struct Place {
    HWY_INLINE Place(unsigned row, unsigned rows, unsigned first_column)
        : first(row), last(rows == 1 ? row : row + kRowStep - 1), column(first_column) {}

    unsigned first;
    unsigned last;
    unsigned column;
};

template <typename Function>
HWY_INLINE void for_each_place(unsigned rows, const Function& function) {
    for (unsigned row = 0; row < rows; row += kRowStep) {
        for (unsigned column = 0; column < kColumns; column += kStep) {
            function(Place(row, rows, column));
        }
    }
}

using WordTag = hn::RepartitionToWide<CellTag>;
using Words = hn::Vec<WordTag>;
constexpr WordTag kWords;

HWY_INLINE Cells all(int value) { return hn::Set(kCells, static_cast<int16_t>(value)); }
HWY_INLINE Cells by_row(int first, int last) {
    return of_rows(hn::Set(kRowCells, static_cast<int16_t>(first)), hn::Set(kRowCells, static_cast<int16_t>(last)));
}

HWY_INLINE RowCells cells_of(const Row& row, unsigned column) {
    return hn::Load(kRowCells, reinterpret_cast<const int16_t*>(&row[column]));
}
HWY_INLINE Cells load(const Row& first, const Row& last, unsigned column) {
    return of_rows(cells_of(first, column), cells_of(last, column));
}
HWY_INLINE Cells load(const Row& row, unsigned column) { return load(row, row, column); }
HWY_INLINE void store(Cells cells, Row& row, unsigned column) {
    hn::Store(first_row_of(cells), kRowCells, reinterpret_cast<int16_t*>(&row[column]));
}
HWY_INLINE void store(Cells cells, Row& first, Row& last, unsigned column) {
    store(cells, first, column);
    if constexpr (kRowStep > 1) {
        hn::Store(last_row_of(cells), kRowCells, reinterpret_cast<int16_t*>(&last[column]));
    }
}

HWY_INLINE Cells load_high(const DstSpan& dst, Place at) {
    return load(dst.high(at.first), dst.high(at.last), at.column);
}
HWY_INLINE Cells load_low(const DstSpan& dst, Place at) { return load(dst.low(at.first), dst.low(at.last), at.column); }
HWY_INLINE void store_high(Cells cells, const DstSpan& dst, Place at) {
    store(cells, dst.high(at.first), dst.high(at.last), at.column);
}
HWY_INLINE void store_low(Cells cells, const DstSpan& dst, Place at) {
    store(cells, dst.low(at.first), dst.low(at.last), at.column);
}
// All ones, but zeros in a row that reads as zero.
HWY_INLINE Cells readable(const DstSpan& dst, Place at) {
    return by_row(dst.readable(at.first) ? -1 : 0, dst.readable(at.last) ? -1 : 0);
}

template <int Bits>
HWY_INLINE Cells shift_down(Cells cells) {
    return hn::BitCast(kCells, hn::ShiftRight<Bits>(hn::BitCast(kUnsignedCells, cells)));
}
// By how much `value` exceeds `floor`, or 0. Neither is negative.
HWY_INLINE Cells excess(Cells value, Cells floor) {
    return hn::BitCast(kCells,
                       hn::SaturatedSub(hn::BitCast(kUnsignedCells, value), hn::BitCast(kUnsignedCells, floor)));
}
// `signs` is -1 where the value is to be negated, and otherwise 0.
template <typename Vector>
HWY_INLINE Vector negate_where(Vector signs, Vector value) {
    return hn::Sub(hn::Xor(value, signs), signs);
}

// The upper and lower cells of 32-bit values.
struct Halves {
    Cells high;
    Cells low;
};

// The same values in 32-bit lanes. Parting even from odd columns needs no shuffle across lanes.
struct Columns {
    Words even;
    Words odd;
};

HWY_INLINE Cells even_to_odd(Cells cells) { return hn::BitCast(kCells, hn::ShiftLeft<16>(hn::BitCast(kWords, cells))); }
HWY_INLINE Cells odd_to_even(Cells cells) {
    return hn::BitCast(kCells, hn::ShiftRight<16>(hn::BitCast(kWords, cells)));
}

HWY_INLINE Columns join(Cells high, Cells low) {
    return {hn::BitCast(kWords, hn::OddEven(even_to_odd(high), low)),
            hn::BitCast(kWords, hn::OddEven(high, odd_to_even(low)))};
}
// The same with a low cell of zero, in a step less.
HWY_INLINE Columns as_high(Cells high) {
    return {hn::BitCast(kWords, even_to_odd(high)), hn::BitCast(kWords, hn::OddEven(high, all(0)))};
}
// And with a high cell of zero.
HWY_INLINE Columns as_low(Cells low) {
    const auto words = hn::BitCast(hn::RebindToUnsigned<WordTag>(), low);
    return {hn::BitCast(kWords, hn::OddEven(all(0), low)), hn::BitCast(kWords, hn::ShiftRight<16>(words))};
}
HWY_INLINE Halves split(Words even, Words odd) {
    const Cells evens = hn::BitCast(kCells, even);
    const Cells odds = hn::BitCast(kCells, odd);
    return {hn::OddEven(odds, odd_to_even(evens)), hn::OddEven(even_to_odd(odds), evens)};
}

HWY_INLINE Halves load(const WideRow& first, const WideRow& last, unsigned column) {
    return {load(first.high, last.high, column), load(first.low, last.low, column)};
}
HWY_INLINE Halves load(const WideRow& row, unsigned column) { return load(row, row, column); }
HWY_INLINE Halves load(const WideRow* rows, Place at, Broadcast broadcast = {}) {
    const WideRow& first = rows[broadcast.row() ? 0 : at.first];
    const WideRow& last = rows[broadcast.row() ? 0 : at.last];
    if (broadcast.column()) {
        return {by_row(first.high[0], last.high[0]), by_row(first.low[0], last.low[0])};
    }
    return load(first, last, at.column);
}

constexpr unsigned kDepth = 16;  // rows of SrcA in a product or a pool

constexpr int kSignBit = 0x8000;

HWY_INLINE Cells signs_of(Halves datums) { return hn::BroadcastSignBit(datums.high); }
HWY_INLINE Cells exponent_of(Halves datums) { return hn::And(datums.high, all(0xff)); }
HWY_INLINE hn::Mask<CellTag> is_zero(Halves datums) { return hn::Eq(exponent_of(datums), all(0)); }

// Dst packs an FP16 datum into one cell, with the last three mantissa bits above a five-bit exponent.
HWY_INLINE Cells pack_fp16(Halves datums) {
    return hn::Or(hn::And(datums.high, all(0xff1f)), shift_down<8>(datums.low));
}
HWY_INLINE Halves unpack_fp16(Cells cells) {
    return {hn::And(cells, all(0xff1f)), hn::And(hn::ShiftLeft<8>(cells), all(kTf32LowBits))};
}

// A Src datum's implicit one and ten mantissa bits, in bits 15:5.
HWY_INLINE Cells significand_of(Halves datums) {
    return hn::Or(hn::And(hn::Or(datums.high, all(kSignBit)), all(0xff00)), shift_down<8>(datums.low));
}

}  // namespace tilesim::datapath::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
