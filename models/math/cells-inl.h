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

using CellTag = hn::CappedTag<int16_t, kColumns>;
using Cells = hn::Vec<CellTag>;
constexpr CellTag kCells;
constexpr hn::RebindToUnsigned<CellTag> kUnsignedCells;
constexpr unsigned kStep = hn::MaxLanes(kCells);  // columns in a vector

using WordTag = hn::RepartitionToWide<CellTag>;
using Words = hn::Vec<WordTag>;
constexpr WordTag kWords;

HWY_INLINE Cells all(int value) { return hn::Set(kCells, static_cast<int16_t>(value)); }
HWY_INLINE Cells load(const Row& row, unsigned column) {
    return hn::BitCast(kCells, hn::Load(kUnsignedCells, row.data() + column));
}
HWY_INLINE void store(Cells cells, Row& row, unsigned column) {
    hn::Store(hn::BitCast(kUnsignedCells, cells), kUnsignedCells, row.data() + column);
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

HWY_INLINE Halves load(const WideRow& row, unsigned column) { return {load(row.high, column), load(row.low, column)}; }
HWY_INLINE Halves load(const WideRow* rows, unsigned i, unsigned column, Broadcast broadcast) {
    const WideRow& row = rows[broadcast.row() ? 0 : i];
    return broadcast.column() ? Halves{all(row.high[0]), all(row.low[0])} : load(row, column);
}

constexpr unsigned kDepth = 16;  // rows of SrcA in a product or a pool

constexpr int kSignBit = 0x8000;
constexpr int kTf32LowBits = 0xe000;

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
