// The packer's stages from its intermediate format to L1. Highway compiles this file once for each target.
#if defined(TILESIM_FORMATS_PACK_LATE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_FORMATS_PACK_LATE_INL_H
#undef TILESIM_FORMATS_PACK_LATE_INL_H
#else
#define TILESIM_FORMATS_PACK_LATE_INL_H
#endif

#include <cstring>

#include "models/formats/pack_stage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::HWY_NAMESPACE {

// A denormal keeps its mantissa under a zero exponent, which changes its value.
HWY_INLINE Datums widen_exponent(Datums datums) {
    const Cells magnitude = only(datums.high, kMagnitude);
    const Cells rebias = hn::IfThenZeroElse(below(magnitude, 0x400), all(112 << 7));
    return {hn::Or(only(datums.high, kSign), hn::Add(hn::ShiftRight<3>(magnitude), rebias)),
            hn::ShiftLeft<13>(magnitude)};
}

// From Float16, in the way of narrow_exponent.
HWY_INLINE Cells to_e4m3(Cells fp16) {
    const Cells magnitude = only(fp16, kMagnitude);
    const Cells number = hn::Min(hn::ShiftRight<7>(hn::SaturatedSub(magnitude, all(8 << 10))), all(0x7f));
    return hn::Or(hn::ShiftRight<8>(only(fp16, kSign)), number);
}

HWY_INLINE void store_bytes(Cells bytes, size_t index, uint8_t* row) {
    hn::StoreU(hn::DemoteTo(kBytes, hn::BitCast(kSignedCells, bytes)), kBytes, row + column_at(index));
}

// Closes the gaps between a row's codes, which have a byte each. The first code ends up in the lowest bits.
template <unsigned Bits>
HWY_INLINE void close_up(uint8_t* row) {
    constexpr unsigned kGap = 8 - Bits;
    for (size_t group = 0; group < kColumns / 8; ++group) {
        uint64_t codes = 0;
        std::memcpy(&codes, row + group * 8, 8);
        codes = (codes | codes >> kGap) & ((1ULL << 2 * Bits) - 1) * 0x0001000100010001;
        codes = (codes | codes >> 2 * kGap) & ((1ULL << 4 * Bits) - 1) * 0x0000000100000001;
        codes |= codes >> 4 * kGap;
        std::memcpy(row + group * Bits, &codes, Bits);
    }
}

// A row shares its largest exponent, which this returns. Magnitudes round to seven bits, and are then truncated to
// their final width.
template <typename Rounding>
HWY_INLINE uint8_t assemble_block(const Stage& stage, int bits, const Rounding& rounding, uint8_t* row) {
    const auto exponent_at = [&](size_t index)
                                 HWY_ATTR { return hn::ShiftRight<7>(only(stage[index].high, kMagnitude)); };
    Cells shared = exponent_at(0);
    for (size_t index = 1; index < kStageVectors; ++index) {
        shared = hn::Max(shared, exponent_at(index));
    }
    shared = hn::MaxOfLanes(kCells, shared);
    HWY_UNROLL(2)
    for (size_t index = 0; index < kStageVectors; ++index) {
        const Cells high = stage[index].high;
        const Cells exponent = exponent_at(index);
        const Cells one = hn::IfThenZeroElse(below(exponent, 1), all(0x8000));
        const Cells significand = hn::Or(hn::ShiftLeft<8>(only(high, kMantissa)), one);
        const Cells aligned = hn::Shr(significand, hn::Min(hn::Sub(shared, exponent), all(15)));
        const Cells seven_bits = rounding.to_seven_bits(
            hn::Add(hn::ShiftRight<9>(aligned), rounding.carry(hn::ShiftLeft<7>(aligned), index)));
        const Cells sign = hn::IfThenZeroElse(below(seven_bits, 0x100 >> bits), hn::ShiftRight<8>(only(high, kSign)));
        store_bytes(hn::ShiftRightSame(hn::Or(sign, seven_bits), 8 - bits), index, row);
    }
    if (bits == 4) {
        close_up<4>(row);
    } else if (bits == 2) {
        close_up<2>(row);
    }
    return hn::GetLane(shared);
}

template <typename Rounding>
HWY_INLINE void lay_out(const Encoding& encoding, Stage& stage, const Rounding& rounding, PackedRows& to, size_t row) {
    uint8_t* bytes = &to.datums[row * encoding.row_bytes()];
    auto* cells = reinterpret_cast<uint16_t*>(bytes);
    switch (encoding.packing) {
        case Packing::Words:
            HWY_UNROLL(2)
            for (size_t index = 0; index < kStageVectors; ++index) {
                hn::StoreInterleaved2(stage[index].low, stage[index].high, kCells, cells + 2 * column_at(index));
            }
            return;
        case Packing::HighHalves:
            HWY_UNROLL(2)
            for (size_t index = 0; index < kStageVectors; ++index) {
                hn::Store(stage[index].high, kCells, cells + column_at(index));
            }
            return;
        case Packing::HighBytes:
        case Packing::E4m3:
            HWY_UNROLL(2)
            for (size_t index = 0; index < kStageVectors; ++index) {
                const Cells high = stage[index].high;
                store_bytes(encoding.packing == Packing::E4m3 ? to_e4m3(high) : hn::ShiftRight<8>(high), index, bytes);
            }
            return;
        case Packing::BlockOfFp16:
            change_each(stage, [](Datums datums, size_t) HWY_ATTR {
                return Datums{hn::Or(only(datums.high, kSign), hn::ShiftRight<3>(only(datums.high, kMagnitude))),
                              all(0)};
            });
            [[fallthrough]];
        case Packing::BlockOfBf16: to.exponents[row] = assemble_block(stage, encoding.datum_bits, rounding, bytes);
    }
}

template <typename Rounding>
HWY_INLINE void run_late_stages(const Encoding& encoding, Stage& stage, const Rounding& rounding, PackedRows& to,
                                size_t row) {
    if (encoding.flushes_below != 0) {
        change_each(stage, [&](Datums datums, size_t) HWY_ATTR {
            const auto denormal = below(only(datums.high, kMagnitude), static_cast<int16_t>(encoding.flushes_below));
            return Datums{hn::IfThenElse(denormal, only(datums.high, kSign), datums.high), all(0)};
        });
    }
    if (encoding.exponent_change == ExponentChange::EightToFive) {
        change_each(stage, [](Datums datums, size_t) HWY_ATTR { return narrow_exponent(datums); });
    } else if (encoding.exponent_change == ExponentChange::FiveToEight) {
        change_each(stage, [](Datums datums, size_t) HWY_ATTR { return widen_exponent(datums); });
    }
    lay_out(encoding, stage, rounding, to, row);
}

}  // namespace tilesim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
