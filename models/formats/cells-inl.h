// Vectors of 16-bit cells. Highway compiles this file once for each target, hence the guard that toggles.
#if defined(TILESIM_FORMATS_CELLS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_FORMATS_CELLS_INL_H
#undef TILESIM_FORMATS_CELLS_INL_H
#else
#define TILESIM_FORMATS_CELLS_INL_H
#endif

#include <hwy/highway.h>

#include "models/spec/basics.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using CellsTag = hn::CappedTag<uint16_t, kColumns>;
using Cells = hn::Vec<CellsTag>;
constexpr CellsTag kCells;
constexpr hn::RebindToSigned<CellsTag> kSignedCells;
constexpr hn::Rebind<uint8_t, CellsTag> kBytes;
constexpr size_t kLanes = hn::MaxLanes(kCells);

// The two halves of 32-bit datums.
struct Datums {
    Cells high;
    Cells low;
};

// Bits of a high half in IEEE order.
constexpr uint16_t kSign = 0x8000;
constexpr uint16_t kMagnitude = 0x7fff;
constexpr uint16_t kInfinity = 0x7f80;
constexpr uint16_t kSmallestNormal = 0x80;
constexpr uint16_t kMantissa = 0x7f;

HWY_INLINE Cells all(uint16_t value) { return hn::Set(kCells, value); }
HWY_INLINE Cells only(Cells cells, uint16_t bits) { return hn::And(cells, all(bits)); }

// For cells whose top bit is clear, because most targets compare signed numbers faster.
HWY_INLINE auto below(Cells cells, int16_t limit) {
    return hn::RebindMask(kCells, hn::Lt(hn::BitCast(kSignedCells, cells), hn::Set(kSignedCells, limit)));
}

// For indices below 16, in a table whose first entry is zero.
HWY_INLINE Cells look_up(const uint8_t (&table)[16], Cells indices) {
#if HWY_TARGET == HWY_SCALAR
    return all(table[hn::GetLane(indices)]);
#else
    const hn::Repartition<uint8_t, CellsTag> bytes;
    return hn::BitCast(kCells, hn::TableLookupBytes(hn::LoadDup128(bytes, table), hn::BitCast(bytes, indices)));
#endif
}

// The sign stays where it is, and of the bits that move down those in `bits`.
template <int Places>
HWY_INLINE Cells sign_and_lowered(Cells cells, uint16_t bits) {
    return only(hn::BitCast(kCells, hn::ShiftRight<Places>(hn::BitCast(kSignedCells, cells))), kSign | bits);
}

HWY_INLINE Cells to_register_order(Cells ieee) {
    return hn::Or(sign_and_lowered<7>(ieee, 0xff), only(hn::ShiftLeft<8>(ieee), 0x7f00));
}

HWY_INLINE Cells to_ieee_order(Cells cells) {
    return hn::Or(sign_and_lowered<8>(cells, kMantissa), only(hn::ShiftLeft<7>(cells), kInfinity));
}

HWY_INLINE Cells flush_denormals(Cells ieee) {
    return hn::IfThenElse(below(only(ieee, kMagnitude), kSmallestNormal), only(ieee, kSign), ieee);
}

}  // namespace tilesim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
