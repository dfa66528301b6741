#pragma once

#include <array>
#include <cstdint>

#include "models/spec/basics.h"

namespace tilesim {

// The packer's first conversion. Rounding is to nearest with ties away from zero. It turns NaN into infinity, and
// any result with a zero exponent into plus zero.
enum class EarlyConversion : uint8_t {
    // From Float32, Int32 or Float16_b.
    None,
    TruncateToTf32,
    TruncateToBf16,
    MinusZeroToInfinity,
    RoundToTf32,
    RoundToBf16,
    RoundToE8m6,
    // From Float16.
    KeepFp16,
    TruncateToE5m7,
    TruncateToE5m2,
    RoundToFp16,
    RoundToE5m6,
    // To integers.
    KeepCell,
    LowByte,
    SignAndLowBits,
    SaturateToInt8,
    SaturateToUInt8,
};

// Compares magnitudes as integers. A negative datum always becomes zero.
struct Relu {
    enum class Kind : uint8_t { Off, ZeroUpToLimit, ClampAboveLimit };

    bool operator==(const Relu&) const = default;

    Kind kind = Kind::Off;
    uint16_t compared_low_bits = 0;
    uint16_t clamped = 0;                    // the high half that replaces a datum above the limit
    std::array<uint16_t, kColumns> limit{};  // for the high half in each column
};

// The second conversion changes the exponent's width, and then lays the datums out as L1 holds them.
enum class ExponentChange : uint8_t { None, EightToFive, FiveToEight };
enum class Packing : uint8_t { Words, HighHalves, HighBytes, E4m3, BlockOfBf16, BlockOfFp16 };

constexpr uint16_t kBf16Exponent = 0x7f80;
constexpr uint16_t kFp16Exponent = 0x7c00;

// The stages, in the order in which datums pass them.
struct Encoding {
    uint8_t low_half_offset = 0;  // in rows, from the high half of a 32-bit row; 0 for 16-bit rows
    uint16_t masked_cell = 0;     // what an edge mask puts in place of a high cell of Dst
    EarlyConversion early = EarlyConversion::None;
    Relu relu;
    bool narrows_early = false;  // the exponent, to five bits
    uint16_t exponent_bits = 0;  // where it is in the high half after that
    uint16_t zeroes_below = 0;   // the exponent threshold, as a high half's magnitude
    uint16_t flushes_below = 0;  // the same for denormals, which keep their sign
    ExponentChange exponent_change = ExponentChange::None;
    Packing packing = Packing::Words;
    uint8_t datum_bits = 32;

    bool operator==(const Encoding&) const = default;
    constexpr unsigned row_bytes() const { return datum_bits * (kColumns / 8); }
    constexpr bool shares_exponents() const { return packing >= Packing::BlockOfBf16; }
};

constexpr unsigned kReadInterfaces = 4;

// Rows as the packer's read interfaces deliver them. Columns whose bit is clear in `kept_columns` are masked.
struct MaskedRows {
    const Row* base;
    std::array<uint16_t, kReadInterfaces> high;  // each row's distance from the base
    std::array<uint16_t, kReadInterfaces> kept_columns;
    unsigned count;
    unsigned descale;  // how far a saturating conversion first shifts to the right
};

// Rows between the two conversions. Unlike in Dst, a datum's bits are in their usual order, from the top of its high
// half down.
using IntermediateRows = std::array<WideRow, kReadInterfaces>;

struct PackedRows {
    alignas(Row) std::array<uint8_t, size_t{kReadInterfaces} * kColumns * sizeof(uint32_t)> datums;
    std::array<uint8_t, kReadInterfaces> exponents;  // one for each row of a block format
};

// For stochastic rounding: a datum rounds up if the sixteen bits that it drops, plus one, plus its noise, carry.
using Noise = std::array<Row, kReadInterfaces>;

// Runs every stage, and raises `largest_exponents` to those of the intermediate datums.
using Encoder = void (*)(const Encoding& encoding, const MaskedRows& from, PackedRows& to, Row& largest_exponents);
// It serves only this encoding, and any that differs in no more than the masked cell.
Encoder encoder_for(const Encoding& encoding);

// The same in three steps. Without noise they round to nearest.
void convert_early(const Encoding& encoding, const MaskedRows& from, const Noise* noise, IntermediateRows& to,
                   Row& largest_exponents);
void apply_threshold(const Encoding& encoding, IntermediateRows& rows);
void convert_late(const Encoding& encoding, const IntermediateRows& from, const Noise* noise, PackedRows& to);

}  // namespace tilesim
