// What the packer's conversions share. Highway compiles this file once for each target.
#if defined(TILESIM_FORMATS_PACK_STAGE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_FORMATS_PACK_STAGE_INL_H
#undef TILESIM_FORMATS_PACK_STAGE_INL_H
#else
#define TILESIM_FORMATS_PACK_STAGE_INL_H
#endif

#include "models/formats/cells-inl.h"
#include "models/formats/encode.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::HWY_NAMESPACE {

constexpr size_t kStageVectors = kColumns / kLanes;

// One of the IntermediateRows, in registers.
using Stage = std::array<Datums, kStageVectors>;

constexpr size_t column_at(size_t index) { return index * kLanes; }

// Replaces each vector with change(vector, index).
template <typename Change>
HWY_INLINE void change_each(Stage& stage, Change change) {
    HWY_UNROLL(2)
    for (size_t index = 0; index < kStageVectors; ++index) {
        stage[index] = change(stage[index], index);
    }
}

// The two ways to round. `carry` gives 1 where a datum that drops the bits in `fraction` goes up.
struct ToNearest {
    static HWY_INLINE Cells carry(Cells fraction, size_t /*index*/) { return hn::ShiftRight<15>(fraction); }
    static HWY_INLINE Cells to_seven_bits(Cells magnitude) { return hn::Min(magnitude, all(0x7f)); }
};

struct MaybeStochastically {
    MaybeStochastically(const Noise* rows, size_t row) : noise(rows != nullptr ? &(*rows)[row] : nullptr) {}

    HWY_INLINE Cells carry(Cells fraction, size_t index) const {
        if (noise != nullptr) {
            fraction = hn::AverageRound(fraction, hn::Load(kCells, &(*noise)[column_at(index)]));
        }
        return ToNearest::carry(fraction, index);
    }
    // The hardware forgets to clamp.
    HWY_INLINE Cells to_seven_bits(Cells magnitude) const {
        return noise != nullptr ? only(magnitude, 0x7f) : ToNearest::to_seven_bits(magnitude);
    }

    const Row* noise;
};

// Truncates to Float16. Just below its normal range a datum loses its leading one, rather than shifting it in.
HWY_INLINE Datums narrow_exponent(Datums datums) {
    constexpr int16_t kLowest = 112 << 7;
    const Cells magnitude = only(datums.high, kMagnitude);
    const Cells number = hn::Or(hn::ShiftLeft<3>(hn::Sub(magnitude, all(kLowest))), hn::ShiftRight<13>(datums.low));
    const Cells saturated = hn::IfThenElse(below(magnitude, kLowest + (32 << 7)), number, all(kMagnitude));
    return {hn::Or(only(datums.high, kSign), hn::IfThenZeroElse(below(magnitude, kLowest), saturated)), all(0)};
}

}  // namespace tilesim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
