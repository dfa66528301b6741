#pragma once

#include <cstdint>
#include <span>

#include "models/formats/layout.h"
#include "models/spec/basics.h"

namespace tilesim {

// How an unpacker turns datums in L1 into datums as SrcA and SrcB hold them.
enum class Decoding : uint8_t {
    Zeros,          // ignores its input
    Float32,        // keeps every bit, for which only Dst has room; Int32 too
    Float32ToTf32,  // truncates
    Float32ToBf16,  // truncates, and flushes denormals to a zero of their sign
    Bf16,
    Opaque16,
    Bfp8,
    Bfp4,
    Bfp2,
    // The rest give FP16, or the integers that are laid over it.
    Float32ToFp16,  // truncates and saturates
    Fp16,
    Fp8E5M2,
    Fp8E4M3,
    Int8,  // sign and magnitude
    UInt8,
    Bfp8a,
    Bfp4a,
    Bfp4aAtFullRate,  // its largest magnitude has a shorter mantissa
    Bfp2a,
    // These leave the largest magnitudes as they are, and give minus infinity an empty mantissa.
    UnpaddedBfp8a,
    UnpaddedBfp4a,
    UnpaddedBfp2a,
    UnpaddedFp8,
};

constexpr bool gives_fp16(Decoding decoding) { return decoding >= Decoding::Float32ToFp16; }

constexpr bool shares_exponents(Decoding decoding) {
    return (decoding >= Decoding::Bfp8 && decoding <= Decoding::Bfp2) ||
           (decoding >= Decoding::Bfp8a && decoding <= Decoding::UnpaddedBfp2a);
}

// The size of a datum in L1.
constexpr uint32_t input_bits_of(Decoding decoding) {
    using enum Decoding;
    switch (decoding) {
        case Float32:
        case Float32ToTf32:
        case Float32ToBf16:
        case Float32ToFp16: return 32;
        case Bf16:
        case Opaque16:
        case Fp16: return 16;
        case Bfp4:
        case Bfp4a:
        case UnpaddedBfp4a:
        case Bfp4aAtFullRate: return 4;
        case Bfp2:
        case UnpaddedBfp2a:
        case Bfp2a: return 2;
        default: return 8;
    }
}

// The rows that an unpacker with a wide path reads from consecutive bytes before it can skip any.
constexpr uint32_t rows_per_run(uint32_t datum_bits) { return datum_bits > 8 ? 2 : 1; }

// Rows of sixteen datums in L1, at any alignment.
struct EncodedRows {
    const uint8_t* datums;
    const uint8_t* exponents;    // of a block format
    int32_t gap = 0;             // bytes between runs, when tilizing
    uint32_t exponent_step = 1;  // from row to row
    int32_t row_gap = 0;         // bytes after every row, for an unpacker without a wide path
};

void decode_rows(Decoding decoding, const EncodedRows& from, std::span<WideRow> to);

// Fills a face of sixteen rows, with each row of `from` as one of its columns.
void decode_face_transposed(Decoding decoding, const EncodedRows& from, std::span<WideRow, kFaceRows> face);

// Gives every datum these two cells.
void fill_rows(std::span<WideRow> rows, uint16_t high, uint16_t low);

// Moves each FP16 datum into its high cell, as Dst holds it.
void narrow_fp16(std::span<WideRow> rows);

void transpose_face(std::span<WideRow, kFaceRows> face);

}  // namespace tilesim
