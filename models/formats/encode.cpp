#include "models/formats/encode.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "models/formats/usual_encodings.h"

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

HWY_INLINE void load_stage(const WideRow& from, Stage& stage) {
    for (size_t index = 0; index < kStageVectors; ++index) {
        stage[index] = {hn::Load(kCells, &from.high[column_at(index)]), hn::Load(kCells, &from.low[column_at(index)])};
    }
}

HWY_INLINE void store_stage(const Stage& stage, WideRow& to) {
    for (size_t index = 0; index < kStageVectors; ++index) {
        hn::Store(stage[index].high, kCells, &to.high[column_at(index)]);
        hn::Store(stage[index].low, kCells, &to.low[column_at(index)]);
    }
}

// Past the end of kUsualEncodings, `Usual` stands for any encoding.
template <size_t Usual>
HWY_FLATTEN void all_stages(const Encoding& given, const MaskedRows& from, PackedRows& to, Row& largest_exponents) {
    const Encoding& encoding = Usual < kUsualEncodings.size() ? kUsualEncodings[Usual] : given;
    LargestExponents exponents(encoding.exponent_bits);
    const uint16_t masked_cell = given.masked_cell;
    const auto encode_row = [&](const Row* high, size_t row) HWY_ATTR {
        Stage stage;
        run_early_stages(encoding, masked_cell, from, high, row, ToNearest{}, stage);
        exponents.note(stage);
        zero_small_datums(encoding.zeroes_below, stage);
        run_late_stages(encoding, stage, ToNearest{}, to, row);
    };
    const Row* base = from.base;
    constexpr std::array<uint16_t, kReadInterfaces> kAdjacent = {0, 1, 2, 3};
    if (Usual < kUsualEncodings.size() && from.count == kReadInterfaces &&
        std::bit_cast<uint64_t>(from.high) == std::bit_cast<uint64_t>(kAdjacent)) {
        HWY_UNROLL(4)
        for (size_t row = 0; row < kReadInterfaces; ++row) {
            encode_row(base + row, row);
        }
    } else {
        for (size_t row = 0, count = from.count; row < count; ++row) {
            encode_row(base + from.high[row], row);
        }
    }
    exponents.raise(largest_exponents);
}

template <size_t... Usual>
constexpr auto encoders(std::index_sequence<Usual...> /*all*/) {
    return std::array{&all_stages<Usual>...};
}

Encoder encoder_at(size_t usual) {
    static constexpr auto kEncoders = encoders(std::make_index_sequence<kUsualEncodings.size() + 1>());
    return kEncoders[usual];
}

void early_stages(const Encoding& encoding, const MaskedRows& from, const Noise* noise, IntermediateRows& to,
                  Row& largest_exponents) {
    LargestExponents exponents(encoding.exponent_bits);
    for (size_t row = 0; row < from.count; ++row) {
        Stage stage;
        run_early_stages(encoding, encoding.masked_cell, from, from.base + from.high[row], row,
                         MaybeStochastically(noise, row), stage);
        exponents.note(stage);
        store_stage(stage, to[row]);
    }
    exponents.raise(largest_exponents);
}

void threshold_stage(const Encoding& encoding, IntermediateRows& rows) {
    for (WideRow& row : rows) {
        Stage stage;
        load_stage(row, stage);
        zero_small_datums(encoding.zeroes_below, stage);
        store_stage(stage, row);
    }
}

void late_stages(const Encoding& encoding, const IntermediateRows& from, const Noise* noise, PackedRows& to) {
    for (size_t row = 0; row < from.size(); ++row) {
        Stage stage;
        load_stage(from[row], stage);
        run_late_stages(encoding, stage, MaybeStochastically(noise, row), to, row);
    }
}

}  // namespace
}  // namespace tilesim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tilesim {

HWY_EXPORT(encoder_at);
HWY_EXPORT(early_stages);
HWY_EXPORT(threshold_stage);
HWY_EXPORT(late_stages);

Encoder encoder_for(const Encoding& encoding) {
    Encoding unmasked = encoding;
    unmasked.masked_cell = 0;
    return TILESIM_DISPATCH(encoder_at)(std::ranges::find(kUsualEncodings, unmasked) - kUsualEncodings.begin());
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
