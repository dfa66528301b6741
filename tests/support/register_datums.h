#pragma once

#include <bit>
#include <cstdint>

#include "models/spec/basics.h"

namespace tilesim::test {

// A datum of a register file as the bits of an IEEE float.
inline uint32_t float_bits(uint16_t high, uint16_t low) {
    const uint32_t sign = high / 0x8000;
    const uint32_t mantissa = high / 0x100 % 0x80;
    const uint32_t exponent = high % 0x100;
    return sign << 31 | exponent << 23 | mantissa << 16 | low;
}
inline uint32_t float_bits(const WideRow& row, unsigned column) {
    return float_bits(row.high[column], row.low[column]);
}

inline uint16_t high_cell(uint32_t bits) {
    return (bits >> 31) * 0x8000 + (bits >> 16) % 0x80 * 0x100 + (bits >> 23) % 0x100;
}

// Src holds FP16 with its exponent, still biased by 15, in the place of a float's. Dst packs it into one cell.
inline uint32_t fp16_in_src(uint32_t fp16) { return fp16 / 0x8000 << 31 | fp16 % 0x8000 << 13; }
inline uint16_t fp16_bits(uint32_t in_src) { return (in_src >> 31) * 0x8000 + (in_src >> 13) % 0x8000; }
inline uint16_t fp16_cell(uint32_t fp16) { return fp16 / 0x8000 * 0x8000 + fp16 % 0x400 * 32 + fp16 / 0x400 % 32; }

inline uint32_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }
inline float value_of(uint32_t bits) { return std::bit_cast<float>(bits); }

}  // namespace tilesim::test
