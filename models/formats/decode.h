#pragma once

#include <cstdint>
#include <span>

#include "models/formats/layout.h"
#include "models/spec/basics.h"

namespace tilesim {

// How an unpacker turns datums in L1 into datums in a register file.
enum class Decoding : uint8_t {
    Zeros,          // ignores its input
    Float32,        // keeps every bit, for which only Dst has room
    Float32ToTf32,  // truncates
    Float32ToBf16,  // truncates, and flushes denormals to a zero of their sign
    Bf16,
    Bfp8,
};

// Consecutive rows of sixteen datums in L1, at any alignment.
struct EncodedRows {
    const uint8_t* datums;
    const uint8_t* exponents;  // one for each row of a block format
};

void decode_rows(Decoding decoding, EncodedRows from, std::span<WideRow> to);

// Fills a face of sixteen rows, with each row of `from` as one of its columns.
void decode_face_transposed(Decoding decoding, EncodedRows from, std::span<WideRow, kFaceRows> face);

void transpose_face(std::span<WideRow, kFaceRows> face);

}  // namespace tilesim
