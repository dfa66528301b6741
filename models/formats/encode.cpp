#include "models/formats/encode.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/formats/encode.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "models/formats/dispatch.h"
#include "models/formats/pack_early-inl.h"
#include "models/formats/pack_late-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::HWY_NAMESPACE {
namespace {

HWY_INLINE void load_stage(const IntermediateRows& from, Stage& stage) {
    HWY_UNROLL(4)
    for (size_t index = 0; index < kStageVectors; ++index) {
        const WideRow& row = from[row_at(index)];
        stage[index] = {hn::Load(kCells, &row.high[column_at(index)]), hn::Load(kCells, &row.low[column_at(index)])};
    }
}

HWY_INLINE void store_stage(const Stage& stage, IntermediateRows& to) {
    HWY_UNROLL(4)
    for (size_t index = 0; index < kStageVectors; ++index) {
        hn::Store(stage[index].high, kCells, &to[row_at(index)].high[column_at(index)]);
        hn::Store(stage[index].low, kCells, &to[row_at(index)].low[column_at(index)]);
    }
}

HWY_FLATTEN void all_stages(const Encoding& encoding, const MaskedRows& from, PackedRows& to, Row& largest_exponents) {
    Stage stage;
    run_early_stages(encoding, from, ToNearest{}, stage, largest_exponents);
    zero_small_datums(encoding.zeroes_below, stage);
    run_late_stages(encoding, stage, ToNearest{}, to);
}

void early_stages(const Encoding& encoding, const MaskedRows& from, const Noise* noise, IntermediateRows& to,
                  Row& largest_exponents) {
    Stage stage;
    run_early_stages(encoding, from, MaybeStochastically{noise}, stage, largest_exponents);
    store_stage(stage, to);
}

void threshold_stage(const Encoding& encoding, IntermediateRows& rows) {
    Stage stage;
    load_stage(rows, stage);
    zero_small_datums(encoding.zeroes_below, stage);
    store_stage(stage, rows);
}

void late_stages(const Encoding& encoding, const IntermediateRows& from, const Noise* noise, PackedRows& to) {
    Stage stage;
    load_stage(from, stage);
    run_late_stages(encoding, stage, MaybeStochastically{noise}, to);
}

}  // namespace
}  // namespace tilesim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tilesim {

HWY_EXPORT(all_stages);
HWY_EXPORT(early_stages);
HWY_EXPORT(threshold_stage);
HWY_EXPORT(late_stages);

void encode_rows(const Encoding& encoding, const MaskedRows& from, PackedRows& to, Row& largest_exponents) {
    TILESIM_DISPATCH(all_stages)(encoding, from, to, largest_exponents);
}

void convert_early(const Encoding& encoding, const MaskedRows& from, const Noise* noise, IntermediateRows& to,
                   Row& largest_exponents) {
    TILESIM_DISPATCH(early_stages)(encoding, from, noise, to, largest_exponents);
}

void apply_threshold(const Encoding& encoding, IntermediateRows& rows) {
    TILESIM_DISPATCH(threshold_stage)(encoding, rows);
}

void convert_late(const Encoding& encoding, const IntermediateRows& from, const Noise* noise, PackedRows& to) {
    TILESIM_DISPATCH(late_stages)(encoding, from, noise, to);
}

}  // namespace tilesim
#endif
