#include "models/formats/decode.h"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/formats/decode.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "models/formats/decode-inl.h"
#include "models/formats/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::HWY_NAMESPACE {
namespace {

template <Decoding How>
void decode_as(const EncodedRows& from, std::span<WideRow> to) {
    constexpr uint32_t kBits = input_bits_of(How);
    const uint8_t* bytes = from.datums;
    const uint8_t* exponent = from.exponents;
    const ptrdiff_t within_run = ptrdiff_t{kColumns * kBits / 8} + from.row_gap;
    const ptrdiff_t after_run = within_run + from.gap;
    ptrdiff_t step = rows_per_run(kBits) == 1 ? after_run : within_run;
    const size_t exponent_step = from.exponent_step;
    HWY_UNROLL(2)
    for (WideRow& row : to) {
        alignas(kColumns) uint8_t widened[kColumns];
        if constexpr (kBits < 8) {
            widen_to_bytes<kBits>(bytes, widened);
        }
        for (size_t column = 0; column < kColumns; column += kLanes) {
            const Datums datums = load_datums<How>(kBits < 8 ? widened : bytes, column, exponent);
            hn::Store(datums.high, kCells, &row.high[column]);
            hn::Store(datums.low, kCells, &row.low[column]);
        }
        bytes += step;
        step ^= rows_per_run(kBits) == 1 ? 0 : within_run ^ after_run;
        exponent += shares_exponents(How) ? exponent_step : 0;
    }
}

template <size_t... How>
constexpr auto decoders(std::index_sequence<How...> /*all*/) {
    return std::array{&decode_as<static_cast<Decoding>(How)>...};
}

void decode(Decoding decoding, const EncodedRows& from, std::span<WideRow> to) {
    static constexpr auto kDecoders =
        decoders(std::make_index_sequence<static_cast<size_t>(Decoding::UnpaddedFp8) + 1>());
    kDecoders[static_cast<size_t>(decoding)](from, to);
}

void fill(std::span<WideRow> rows, uint16_t high, uint16_t low) {
    const Datums datums{all(high), all(low)};
    HWY_UNROLL(8)
    for (WideRow& row : rows) {
        for (size_t column = 0; column < kColumns; column += kLanes) {
            hn::Store(datums.high, kCells, &row.high[column]);
            hn::Store(datums.low, kCells, &row.low[column]);
        }
    }
}

void narrow(std::span<WideRow> rows) {
    for (WideRow& row : rows) {
        for (size_t column = 0; column < kColumns; column += kLanes) {
            const Cells low = hn::ShiftRight<8>(hn::Load(kCells, &row.low[column]));
            hn::Store(hn::Or(hn::Load(kCells, &row.high[column]), low), kCells, &row.high[column]);
        }
    }
}

// Interleaving the four quarters of a face rotates each cell's index by two bits, so doing it twice transposes.
void transpose(std::span<WideRow, kFaceRows> face, Row WideRow::*half) {
    constexpr size_t kQuarter = kFaceRows * kColumns / 4;
    alignas(Row) uint16_t once[4 * kQuarter];
    HWY_UNROLL(4)
    for (size_t index = 0; index < kQuarter; index += kLanes) {
        const auto quarter = [&](size_t which) HWY_ATTR {
            return hn::Load(kCells, &(face[4 * which + index / kColumns].*half)[index % kColumns]);
        };
        hn::StoreInterleaved4(quarter(0), quarter(1), quarter(2), quarter(3), kCells, once + 4 * index);
    }
    alignas(Row) uint16_t twice[4 * kQuarter];
    HWY_UNROLL(4)
    for (size_t index = 0; index < kQuarter; index += kLanes) {
        const auto quarter = [&](size_t which) HWY_ATTR { return hn::Load(kCells, once + which * kQuarter + index); };
        hn::StoreInterleaved4(quarter(0), quarter(1), quarter(2), quarter(3), kCells, twice + 4 * index);
    }
    HWY_UNROLL(16)
    for (size_t index = 0; index < 4 * kQuarter; index += kLanes) {
        hn::Store(hn::Load(kCells, twice + index), kCells, &(face[index / kColumns].*half)[index % kColumns]);
    }
}

void transpose_halves(std::span<WideRow, kFaceRows> face) {
    transpose(face, &WideRow::high);
    transpose(face, &WideRow::low);
}

void decode_transposed(Decoding decoding, const EncodedRows& from, std::span<WideRow, kFaceRows> face) {
    decode(decoding, from, face);
    transpose(face, &WideRow::high);
    if (decoding == Decoding::Float32 || decoding == Decoding::Float32ToTf32 || gives_fp16(decoding)) {
        transpose(face, &WideRow::low);
    }
}

}  // namespace
}  // namespace tilesim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tilesim {

HWY_EXPORT(decode);
HWY_EXPORT(decode_transposed);
HWY_EXPORT(fill);
HWY_EXPORT(narrow);
HWY_EXPORT(transpose_halves);

void decode_rows(Decoding decoding, const EncodedRows& from, std::span<WideRow> to) {
    TILESIM_DISPATCH(decode)(decoding, from, to);
}

void decode_face_transposed(Decoding decoding, const EncodedRows& from, std::span<WideRow, kFaceRows> face) {
    TILESIM_DISPATCH(decode_transposed)(decoding, from, face);
}

void fill_rows(std::span<WideRow> rows, uint16_t high, uint16_t low) { TILESIM_DISPATCH(fill)(rows, high, low); }

void narrow_fp16(std::span<WideRow> rows) { TILESIM_DISPATCH(narrow)(rows); }

void transpose_face(std::span<WideRow, kFaceRows> face) { TILESIM_DISPATCH(transpose_halves)(face); }

}  // namespace tilesim
#endif
