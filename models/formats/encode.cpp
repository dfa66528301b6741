#include "models/formats/encode.h"

#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/formats/encode.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "models/formats/cells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::HWY_NAMESPACE {
namespace {

constexpr size_t kVectorsPerRow = kColumns / kLanes;

// Rows between two stages, as Float32 in IEEE order.
using Stage = std::array<Datums, kReadInterfaces * kVectorsPerRow>;

HWY_INLINE void apply_edge_masks(const MaskedRows& from, bool minus_infinity, Stage& to) {
    alignas(Row) static constexpr uint16_t kColumnBits[kColumns] = {
        0x1, 0x2, 0x4, 0x8, 0x10, 0x20, 0x40, 0x80, 0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};
    const Cells filler = all(minus_infinity ? kSign | kInfinity : 0);
    HWY_UNROLL(4)
    for (size_t index = 0; index < to.size(); ++index) {
        const size_t row = index / kVectorsPerRow;
        const size_t column = index % kVectorsPerRow * kLanes;
        const auto kept = hn::TestBit(all(from.kept_columns[row]), hn::Load(kCells, kColumnBits + column));
        to[index].high = hn::IfThenElse(kept, to_ieee_order(hn::Load(kCells, from.high[row]->data() + column)), filler);
        to[index].low = hn::IfThenElseZero(kept, hn::Load(kCells, from.low[row]->data() + column));
    }
}

template <int MantissaBits>
HWY_INLINE Datums rounded(Datums datums) {
    // Clamping first keeps the carry out of a NaN's sign.
    Cells magnitude = hn::Min(only(datums.high, kMagnitude), all(kInfinity));
    Cells low = all(0);
    if constexpr (MantissaBits == 10) {
        const Cells three_bits = hn::ShiftRight<1>(hn::Add(hn::ShiftRight<12>(datums.low), all(1)));
        magnitude = hn::Add(magnitude, hn::ShiftRight<3>(three_bits));
        low = hn::ShiftLeft<13>(three_bits);
    } else if constexpr (MantissaBits == 7) {
        magnitude = hn::Add(magnitude, hn::ShiftRight<15>(datums.low));
    } else {
        static_assert(MantissaBits == 6);
        magnitude = only(hn::Add(magnitude, all(1)), 0xfffe);
    }
    const auto zero = below(magnitude, kSmallestNormal);
    return {hn::IfThenZeroElse(zero, hn::Or(only(datums.high, kSign), hn::Min(magnitude, all(kInfinity)))),
            hn::IfThenElseZero(hn::AndNot(zero, below(magnitude, kInfinity)), low)};
}

template <int MantissaBits>
HWY_INLINE void round_all(Stage& stage) {
    HWY_UNROLL(4)
    for (Datums& datums : stage) {
        datums = rounded<MantissaBits>(datums);
    }
}

HWY_INLINE void convert_early(EarlyConversion conversion, Stage& stage) {
    switch (conversion) {
        case EarlyConversion::None: return;
        case EarlyConversion::RoundToTf32: return round_all<10>(stage);
        case EarlyConversion::RoundToBf16: return round_all<7>(stage);
        case EarlyConversion::RoundToE8m6: return round_all<6>(stage);
        case EarlyConversion::TruncateToBf16:
            HWY_UNROLL(4)
            for (Datums& datums : stage) {
                datums.low = all(0);
            }
    }
}

// Writes one row as signs and seven-bit magnitudes, and returns the exponent that they share.
HWY_INLINE uint8_t assemble_block(std::span<const Datums> row, uint8_t* to) {
    const auto exponent_of = [](Cells high) HWY_ATTR { return hn::ShiftRight<7>(only(high, kMagnitude)); };
    Cells shared = all(0);
    for (const Datums& datums : row) {
        shared = hn::Max(shared, exponent_of(datums.high));
    }
    shared = hn::MaxOfLanes(kCells, shared);
    for (size_t index = 0; index < kVectorsPerRow; ++index) {
        const Cells high = row[index].high;
        const Cells exponent = exponent_of(high);
        const Cells significand = hn::Or(only(high, kMantissa), hn::IfThenZeroElse(below(exponent, 1), all(0x80)));
        const Cells halves = hn::Shr(significand, hn::Min(hn::Sub(shared, exponent), all(8)));
        const Cells magnitude = hn::Min(hn::ShiftRight<1>(hn::Add(halves, all(1))), all(0x7f));
        const Cells sign = hn::IfThenZeroElse(below(magnitude, 1), hn::ShiftRight<8>(only(high, kSign)));
        hn::StoreU(hn::DemoteTo(kBytes, hn::BitCast(kSignedCells, hn::Or(sign, magnitude))), kBytes,
                   to + index * kLanes);
    }
    return hn::GetLane(shared);
}

HWY_INLINE void convert_late(LateConversion conversion, Stage& stage, PackedRows& to) {
    auto* cells = reinterpret_cast<uint16_t*>(to.datums.data());
    switch (conversion) {
        case LateConversion::ToFloat32:
            HWY_UNROLL(4)
            for (size_t index = 0; index < stage.size(); ++index) {
                hn::StoreInterleaved2(stage[index].low, stage[index].high, kCells, cells + 2 * index * kLanes);
            }
            return;
        case LateConversion::ToBf16:
            HWY_UNROLL(4)
            for (size_t index = 0; index < stage.size(); ++index) {
                hn::Store(stage[index].high, kCells, cells + index * kLanes);
            }
            return;
        case LateConversion::ToBfp8:
            HWY_UNROLL(4)
            for (size_t row = 0; row < stage.size() / kVectorsPerRow; ++row) {
                to.exponents[row] = assemble_block(std::span(stage).subspan(row * kVectorsPerRow, kVectorsPerRow),
                                                   &to.datums[row * kColumns]);
            }
    }
}

void encode(const Encoding& encoding, const MaskedRows& from, PackedRows& to) {
    Stage stage;
    apply_edge_masks(from, encoding.masks_to_minus_infinity, stage);
    convert_early(encoding.early, stage);
    if (encoding.late_flushes_denormals) {
        HWY_UNROLL(4)
        for (Datums& datums : stage) {
            datums.high = flush_denormals(datums.high);
        }
    }
    convert_late(encoding.late, stage, to);
}

}  // namespace
}  // namespace tilesim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tilesim {

HWY_EXPORT(encode);

void encode_rows(const Encoding& encoding, const MaskedRows& from, PackedRows& to) {
    HWY_DYNAMIC_DISPATCH(encode)(encoding, from, to);
}

}  // namespace tilesim
#endif
