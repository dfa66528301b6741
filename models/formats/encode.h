#pragma once

#include <array>
#include <cstdint>

#include "models/spec/basics.h"

namespace tilesim {

// The packer's first conversion. Rounding is to nearest with ties away from zero. It turns NaN into infinity, and
// any result with a zero exponent into plus zero.
enum class EarlyConversion : uint8_t { None, TruncateToBf16, RoundToTf32, RoundToBf16, RoundToE8m6 };

// Its second conversion, to what L1 holds.
enum class LateConversion : uint8_t { ToFloat32, ToBf16, ToBfp8 };

struct Encoding {
    EarlyConversion early = EarlyConversion::None;
    LateConversion late = LateConversion::ToFloat32;
    bool late_flushes_denormals = false;  // as it does when it narrows the mantissa
    bool masks_to_minus_infinity = false;

    constexpr unsigned row_bytes() const {
        return kColumns * (late == LateConversion::ToFloat32 ? 4 : late == LateConversion::ToBf16 ? 2 : 1);
    }
    constexpr bool shares_exponents() const { return late == LateConversion::ToBfp8; }
};

constexpr unsigned kReadInterfaces = 4;

// Rows as the packer's read interfaces deliver them. Columns whose bit is clear in `kept_columns` are masked.
struct MaskedRows {
    std::array<const Row*, kReadInterfaces> high;
    std::array<const Row*, kReadInterfaces> low;
    std::array<uint16_t, kReadInterfaces> kept_columns;
};

struct PackedRows {
    alignas(Row) std::array<uint8_t, size_t{kReadInterfaces} * kColumns * sizeof(uint32_t)> datums;
    std::array<uint8_t, kReadInterfaces> exponents;  // one for each row of a block format
};

void encode_rows(const Encoding& encoding, const MaskedRows& from, PackedRows& to);

}  // namespace tilesim
