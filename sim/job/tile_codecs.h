#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "models/spec/data_format.h"
#include "sim/job/tensor.h"

namespace tilesim {

// A tile is made of faces that are this many values wide, and up to as many high.
constexpr unsigned kFaceSide = 16;

struct TileShape {
    bool operator==(const TileShape&) const = default;

    size_t rows = 32;
    size_t columns = 32;
};

// One format's layout of a tile in memory, with the rounding that the vendor's host library applies.
struct FormatCodec {
    std::string_view name;  // the vendor's, as is the code
    uint8_t code;
    DataFormat format;  // the low four bits of the code, which are all that the hardware has
    Element element;
    unsigned datum_bits;
    bool shares_exponents;
    void (*encode)(const float* cells, size_t row_step, TileShape shape, std::byte* tile);
    void (*decode)(const std::byte* tile, TileShape shape, float* cells, size_t row_step);

    size_t bytes_of(TileShape shape) const;
};

// Int32 is in two's complement, as ttnn writes it, and Int8 is a sign and a magnitude, as the matrix unit reads it.
std::span<const FormatCodec> format_codecs();

// The codec for Int32 or Int8 that stores negative numbers in the given way.
const FormatCodec& signed_codec(DataFormat format, bool sign_magnitude);

}  // namespace tilesim
