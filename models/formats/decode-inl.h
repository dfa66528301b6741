// Decodes one vector of datums. Highway compiles this file once for each target, hence the guard that toggles.
#if defined(TILESIM_FORMATS_DECODE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_FORMATS_DECODE_INL_H
#undef TILESIM_FORMATS_DECODE_INL_H
#else
#define TILESIM_FORMATS_DECODE_INL_H
#endif

#include "models/formats/cells-inl.h"
#include "models/formats/decode.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::HWY_NAMESPACE {

// The high cell of the largest FP16 magnitude.
constexpr uint16_t kLargestFp16Cell = 0x7f1f;

// Gives each datum of a row of 4 or 2 bits the top of a byte, as if it were a short Bfp8 datum.
template <uint32_t Bits>
HWY_INLINE void widen_to_bytes(const uint8_t* packed, uint8_t* bytes) {
    using Group = hwy::UnsignedFromSize<8 / Bits>;
    constexpr size_t kGroups = kColumns * Bits / 8;
    const hn::CappedTag<Group, kGroups> groups;
    const hn::Rebind<uint8_t, decltype(groups)> inputs;
    alignas(kColumns) Group widened[kGroups];
    for (size_t index = 0; index < kGroups; index += hn::MaxLanes(groups)) {
        auto spread = hn::PromoteTo(groups, hn::LoadU(inputs, packed + index));
        if constexpr (Bits == 4) {
            spread = hn::And(hn::Or(hn::ShiftLeft<4>(spread), hn::ShiftLeft<8>(spread)), hn::Set(groups, 0xf0f0));
        } else {
            spread = hn::And(hn::Or(spread, hn::ShiftLeft<12>(spread)), hn::Set(groups, 0xf000f));
            spread = hn::And(hn::Or(hn::ShiftLeft<6>(spread), hn::ShiftLeft<12>(spread)), hn::Set(groups, 0xc0c0c0c0));
        }
        hn::Store(spread, groups, widened + index);
    }
    hwy::CopyBytes<kColumns>(widened, bytes);
}

HWY_INLINE Cells sign_of_byte(Cells bytes) { return only(hn::ShiftLeft<8>(bytes), kSign); }

HWY_INLINE Datums from_fp16(Cells ieee) {
    return {hn::Or(sign_and_lowered<10>(ieee, 0x1f), only(hn::ShiftLeft<5>(ieee), 0x7f00)), hn::ShiftLeft<13>(ieee)};
}

// An exponent that lands on zero keeps its mantissa.
HWY_INLINE Datums float32_to_fp16(Datums ieee) {
    constexpr int16_t kRebias = 127 - 15;
    const Cells cells = to_register_order(ieee.high);
    const Cells exponent = only(cells, 0xff);
    const auto tiny = below(exponent, kRebias);
    const auto fits = below(exponent, kRebias + 32);
    const Cells magnitude = hn::IfThenElse(fits, hn::Sub(only(cells, kMagnitude), all(kRebias)), all(kLargestFp16Cell));
    return {hn::Or(only(cells, kSign), hn::IfThenZeroElse(tiny, magnitude)),
            hn::IfThenZeroElse(tiny, only(hn::IfThenElse(fits, ieee.low, all(kTf32LowBits)), kTf32LowBits))};
}

// The largest magnitude has its mantissa filled up with ones.
template <bool FourBitExponent>
HWY_INLINE Datums from_fp8(Cells bytes) {
    const Cells magnitude = only(bytes, 0x7f);
    const Cells padding = hn::IfThenZeroElse(below(magnitude, 0x7f), all(FourBitExponent ? 0x7f : 0xff));
    if constexpr (FourBitExponent) {
        const Cells rebias = hn::IfThenZeroElse(below(magnitude, 8), all((15 - 7) << 10));
        return from_fp16(hn::Or3(sign_of_byte(bytes), hn::Add(hn::ShiftLeft<7>(magnitude), rebias), padding));
    } else {
        return from_fp16(hn::Or(hn::ShiftLeft<8>(bytes), padding));
    }
}

// The magnitude stands where FP16 has its mantissa, under an exponent of 16 unless it is zero.
HWY_INLINE Datums from_integer(Cells sign, Cells magnitude) {
    return from_fp16(hn::Or3(sign, hn::IfThenZeroElse(below(magnitude, 1), all(16 << 10)), magnitude));
}

// How many bits a magnitude of up to seven needs. Those of the shorter datums end in four zeros or more.
template <uint32_t DatumBits>
HWY_INLINE Cells width_of(Cells magnitude) {
    alignas(16) static constexpr uint8_t kByTopBits[16] = {0, 4, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7, 7, 7};
    alignas(16) static constexpr uint8_t kByLowBits[16] = {0, 1, 2, 2, 3, 3, 3, 3};
    const Cells width = look_up(kByTopBits, hn::ShiftRight<3>(magnitude));
    return DatumBits < 8 ? width : hn::Max(width, look_up(kByLowBits, only(magnitude, 7)));
}

// The exponent wraps below zero. A zero magnitude with the sign set stands for minus infinity, which for FP16 is the
// largest magnitude, and so does the largest magnitude under FP16's largest exponent.
template <Decoding How>
HWY_INLINE Datums from_block(Cells bytes, uint8_t shared_exponent) {
    constexpr uint32_t kBits = input_bits_of(How);
    alignas(16) static constexpr uint8_t kScaleByWidth[16] = {0, 64, 32, 16, 8, 4, 2, 1};
    const Cells magnitude = only(bytes, 0x7f);
    const Cells width = width_of<kBits>(magnitude);
    const Cells mantissa = only(hn::Mul(hn::ShiftLeft<9>(bytes), look_up(kScaleByWidth, width)), kMagnitude);
    const Cells exponent = only(hn::Add(width, all(shared_exponent - 7)), gives_fp16(How) ? 0x1f : 0xff);
    const Cells number = hn::Or(mantissa, hn::IfThenZeroElse(hn::Eq(magnitude, all(0)), exponent));
    auto infinite = hn::Eq(bytes, all(0x80));
    if constexpr (How >= Decoding::UnpaddedBfp8a) {
        return {hn::Or(sign_of_byte(bytes), hn::IfThenElse(infinite, all(0x1f), number)), all(0)};
    } else if constexpr (gives_fp16(How)) {
        constexpr bool kShort = How == Decoding::Bfp4aAtFullRate;
        constexpr uint16_t kAllOnes = 0x80 - (0x100 >> kBits);
        infinite = hn::Or(infinite, hn::Eq(magnitude, all(shared_exponent == 31 ? kAllOnes : kSign)));
        return {hn::Or(sign_of_byte(bytes), hn::IfThenElse(infinite, all(kShort ? 0x701f : kLargestFp16Cell), number)),
                hn::IfThenElseZero(infinite, all(kShort ? 0 : kTf32LowBits))};
    } else {
        return {hn::Or(sign_of_byte(bytes), hn::IfThenElse(infinite, all(0xff), number)), all(0)};
    }
}

template <Decoding How>
HWY_INLINE Datums from_words(Datums ieee) {
    if constexpr (How == Decoding::Float32ToFp16) {
        return float32_to_fp16(ieee);
    } else if constexpr (How == Decoding::Float32ToBf16) {
        return {to_register_order(flush_denormals(ieee.high)), all(0)};
    } else {
        return {to_register_order(ieee.high), How == Decoding::Float32 ? ieee.low : only(ieee.low, kTf32LowBits)};
    }
}

template <Decoding How>
HWY_INLINE Datums from_bytes(Cells bytes, const uint8_t* exponent) {
    if constexpr (shares_exponents(How)) {
        return from_block<How>(bytes, *exponent);
    } else if constexpr (How == Decoding::Int8) {
        return from_integer(sign_of_byte(bytes), only(bytes, 0x7f));
    } else if constexpr (How == Decoding::UInt8) {
        return from_integer(all(0), bytes);
    } else if constexpr (How == Decoding::UnpaddedFp8) {
        return from_fp16(hn::ShiftLeft<8>(bytes));
    } else {
        return from_fp8<How == Decoding::Fp8E4M3>(bytes);
    }
}

// The datums from `column` on, in the order of the register files. A row of short datums has been widened to bytes.
template <Decoding How>
HWY_INLINE Datums load_datums(const uint8_t* row, size_t column, const uint8_t* exponent) {
    const auto* halves = reinterpret_cast<const uint16_t*>(row);
    if constexpr (How == Decoding::Zeros) {
        return {all(0), all(0)};
    } else if constexpr (input_bits_of(How) == 32) {
        Datums ieee;
        hn::LoadInterleaved2(kCells, halves + 2 * column, ieee.low, ieee.high);
        return from_words<How>(ieee);
    } else if constexpr (How == Decoding::Fp16) {
        return from_fp16(hn::LoadU(kCells, halves + column));
    } else if constexpr (input_bits_of(How) == 16) {
        const Cells bits = hn::LoadU(kCells, halves + column);
        return {How == Decoding::Bf16 ? to_register_order(bits) : bits, all(0)};
    } else {
        return from_bytes<How>(hn::PromoteTo(kCells, hn::LoadU(kBytes, row + column)), exponent);
    }
}

}  // namespace tilesim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
