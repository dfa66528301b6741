#include "models/formats/decode.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/formats/decode.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "models/formats/cells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::HWY_NAMESPACE {
namespace {

HWY_INLINE Datums load_float32(EncodedRows from, size_t index) {
    Datums datums;
    hn::LoadInterleaved2(kCells, reinterpret_cast<const uint16_t*>(from.datums) + 2 * index, datums.low, datums.high);
    return datums;
}

// Shifts the magnitudes whose top `Bits` bits are clear, and lowers their exponents to match.
template <int Bits>
HWY_INLINE void normalize_by(Cells& magnitude, Cells& exponent) {
    const auto small = below(magnitude, 0x80 >> Bits);
    magnitude = hn::IfThenElse(small, hn::ShiftLeft<Bits>(magnitude), magnitude);
    exponent = hn::Sub(exponent, hn::IfThenElseZero(small, all(Bits)));
}

// The exponent wraps below zero, and a zero magnitude with the sign set stands for minus infinity.
HWY_INLINE Cells load_bfp8(EncodedRows from, size_t index) {
    const Cells bytes = hn::PromoteTo(kCells, hn::LoadU(kBytes, from.datums + index));
    const Cells sign = only(hn::ShiftLeft<8>(bytes), kSign);
    Cells magnitude = only(bytes, 0x7f);
    Cells exponent = all(from.exponents[index / kColumns]);
    normalize_by<4>(magnitude, exponent);
    normalize_by<2>(magnitude, exponent);
    normalize_by<1>(magnitude, exponent);
    const Cells number = hn::Or(hn::ShiftLeft<9>(only(magnitude, 0x3f)), only(exponent, 0xff));
    const Cells zero_or_infinity = hn::IfThenZeroElse(below(bytes, 0x80), all(0xff));
    return hn::Or(sign, hn::IfThenElse(below(magnitude, 1), zero_or_infinity, number));
}

// One vector of datums, in the order of the register files.
template <Decoding How>
HWY_INLINE Datums load(EncodedRows from, size_t index) {
    if constexpr (How == Decoding::Zeros) {
        return {all(0), all(0)};
    } else if constexpr (How == Decoding::Bfp8) {
        return {load_bfp8(from, index), all(0)};
    } else if constexpr (How == Decoding::Bf16) {
        return {to_register_order(hn::LoadU(kCells, reinterpret_cast<const uint16_t*>(from.datums) + index)), all(0)};
    } else if constexpr (How == Decoding::Float32ToBf16) {
        return {to_register_order(flush_denormals(load_float32(from, index).high)), all(0)};
    } else {
        const Datums datums = load_float32(from, index);
        return {to_register_order(datums.high), How == Decoding::Float32 ? datums.low : only(datums.low, kTf32LowBits)};
    }
}

template <Decoding How>
HWY_INLINE void decode_as(EncodedRows from, std::span<WideRow> to) {
    for (size_t row = 0; row < to.size(); ++row) {
        for (size_t column = 0; column < kColumns; column += kLanes) {
            const Datums datums = load<How>(from, row * kColumns + column);
            hn::Store(datums.high, kCells, &to[row].high[column]);
            hn::Store(datums.low, kCells, &to[row].low[column]);
        }
    }
}

void decode(Decoding decoding, EncodedRows from, std::span<WideRow> to) {
    switch (decoding) {
        case Decoding::Zeros: return decode_as<Decoding::Zeros>(from, to);
        case Decoding::Float32: return decode_as<Decoding::Float32>(from, to);
        case Decoding::Float32ToTf32: return decode_as<Decoding::Float32ToTf32>(from, to);
        case Decoding::Float32ToBf16: return decode_as<Decoding::Float32ToBf16>(from, to);
        case Decoding::Bf16: return decode_as<Decoding::Bf16>(from, to);
        case Decoding::Bfp8: return decode_as<Decoding::Bfp8>(from, to);
    }
}

// Interleaving the four quarters of a face rotates each cell's index by two bits, so doing it twice transposes.
HWY_INLINE void transpose(std::span<WideRow, kFaceRows> face, Row WideRow::*half) {
    constexpr size_t kQuarter = kFaceRows * kColumns / 4;
    alignas(Row) uint16_t once[4 * kQuarter];
    for (size_t index = 0; index < kQuarter; index += kLanes) {
        const auto quarter = [&](size_t which) HWY_ATTR {
            return hn::Load(kCells, &(face[4 * which + index / kColumns].*half)[index % kColumns]);
        };
        hn::StoreInterleaved4(quarter(0), quarter(1), quarter(2), quarter(3), kCells, once + 4 * index);
    }
    alignas(Row) uint16_t twice[4 * kQuarter];
    for (size_t index = 0; index < kQuarter; index += kLanes) {
        const auto quarter = [&](size_t which) HWY_ATTR { return hn::Load(kCells, once + which * kQuarter + index); };
        hn::StoreInterleaved4(quarter(0), quarter(1), quarter(2), quarter(3), kCells, twice + 4 * index);
    }
    for (size_t index = 0; index < 4 * kQuarter; index += kLanes) {
        hn::Store(hn::Load(kCells, twice + index), kCells, &(face[index / kColumns].*half)[index % kColumns]);
    }
}

void transpose_halves(std::span<WideRow, kFaceRows> face) {
    transpose(face, &WideRow::high);
    transpose(face, &WideRow::low);
}

void decode_transposed(Decoding decoding, EncodedRows from, std::span<WideRow, kFaceRows> face) {
    decode(decoding, from, face);
    transpose(face, &WideRow::high);
    if (decoding == Decoding::Float32 || decoding == Decoding::Float32ToTf32) {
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
HWY_EXPORT(transpose_halves);

void decode_rows(Decoding decoding, EncodedRows from, std::span<WideRow> to) {
    HWY_DYNAMIC_DISPATCH(decode)(decoding, from, to);
}

void decode_face_transposed(Decoding decoding, EncodedRows from, std::span<WideRow, kFaceRows> face) {
    HWY_DYNAMIC_DISPATCH(decode_transposed)(decoding, from, face);
}

void transpose_face(std::span<WideRow, kFaceRows> face) { HWY_DYNAMIC_DISPATCH(transpose_halves)(face); }

}  // namespace tilesim
#endif
