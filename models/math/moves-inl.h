// The move instructions' loops over rows. Compiled once for each target.
#if defined(TILESIM_MATH_MOVES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_MATH_MOVES_INL_H
#undef TILESIM_MATH_MOVES_INL_H
#else
#define TILESIM_MATH_MOVES_INL_H
#endif

#include "models/math/cells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::datapath::HWY_NAMESPACE {

// Zeroes each datum whose exponent equals `flushed`. No exponent equals -1.
HWY_INLINE Halves flush(Halves datums, Cells flushed) {
    const auto zero = hn::Eq(exponent_of(datums), flushed);
    return {hn::IfThenZeroElse(zero, datums.high), hn::IfThenZeroElse(zero, datums.low)};
}

template <Target To>
HWY_INLINE void move_rows(const WideRow* from, const DstSpan& given, Broadcast broadcast, Cells flushed) {
    const DstSpan to = given;  // a copy, which stores to Dst cannot alias
    const auto move_row = [&](unsigned row, unsigned rows, Broadcast spread) HWY_ATTR {
        for (unsigned column = 0; column < kColumns; column += kStep) {
            const Place at(row, rows, column);
            const Halves datums = flush(load(from, at, spread), flushed);
            const Cells cells = To == Target::Fp16High || To == Target::Fp16Low ? pack_fp16(datums) : datums.high;
            if constexpr (To != Target::Low && To != Target::Fp16Low) {
                store_high(cells, to, at);
            }
            if constexpr (To != Target::High && To != Target::Fp16High) {
                store_low(To == Target::HighWithLowBits ? datums.low : cells, to, at);
            }
        }
    };
    if (to.rows == DstSpan::kMaxRows && broadcast.bits == 0) {  // a tile copy, in straight-line code
#pragma GCC unroll 8
        for (unsigned row = 0; row < DstSpan::kMaxRows; row += kRowStep) {
            move_row(row, DstSpan::kMaxRows, {});
        }
    } else {
        for (unsigned row = 0; row < to.rows; row += kRowStep) {
            move_row(row, to.rows, broadcast);
        }
    }
}

HWY_FLATTEN inline void move_to_dst(const WideRow* from, const DstSpan& to, Target target, Broadcast broadcast,
                                    bool flush_denormals) {
    const Cells flushed = all(flush_denormals ? 0 : -1);
    switch (target) {
        case Target::High: return move_rows<Target::High>(from, to, broadcast, flushed);
        case Target::HighWithLowBits: return move_rows<Target::HighWithLowBits>(from, to, broadcast, flushed);
        case Target::Low: return move_rows<Target::Low>(from, to, broadcast, flushed);
        case Target::BothHalves: return move_rows<Target::BothHalves>(from, to, broadcast, flushed);
        case Target::Fp16High: return move_rows<Target::Fp16High>(from, to, broadcast, flushed);
        case Target::Fp16Low: return move_rows<Target::Fp16Low>(from, to, broadcast, flushed);
    }
}

inline void move_to_src(const WideRow* from, WideRow* to, unsigned rows, bool flush_denormals) {
    for_each_place(rows, [&](Place at) HWY_ATTR {
        const Halves datums = flush(load(from, at), all(flush_denormals ? 0 : -1));
        store(datums.high, to[at.first].high, to[at.last].high, at.column);
        store(datums.low, to[at.first].low, to[at.last].low, at.column);
    });
}

inline bool holds_bits(const WideRow* rows, unsigned count, uint16_t high, uint16_t low) {
    auto seen_high = hn::Zero(kRowCells);
    auto seen_low = seen_high;
    const auto see = [&](const WideRow& row) HWY_ATTR {
        for (unsigned column = 0; column < kColumns; column += kStep) {
            seen_high = hn::Or(seen_high, cells_of(row.high, column));
            seen_low = hn::Or(seen_low, cells_of(row.low, column));
        }
    };
    for (; count >= DstSpan::kMaxRows; count -= DstSpan::kMaxRows, rows += DstSpan::kMaxRows) {
#pragma GCC unroll 8
        for (unsigned i = 0; i < DstSpan::kMaxRows; ++i) {
            see(rows[i]);
        }
    }
    for (unsigned i = 0; i < count; ++i) {
        see(rows[i]);
    }
    const Halves seen{of_rows(seen_high, seen_high), of_rows(seen_low, seen_low)};
    return !hn::AllTrue(kCells, hn::Eq(hn::Or(hn::And(seen.high, all(high)), hn::And(seen.low, all(low))), all(0)));
}

}  // namespace tilesim::datapath::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
