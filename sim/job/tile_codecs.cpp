#include "sim/job/tile_codecs.h"

#include "sim/job/tile_lines.h"

namespace tilesim {

namespace {

using namespace lines;

constexpr size_t kWordBytes = 16;

constexpr size_t in_whole_words(size_t bytes) { return (bytes + kWordBytes - 1) / kWordBytes * kWordBytes; }

// A block format's exponents come first, one for each line.
constexpr size_t exponent_bytes(bool shares_exponents, TileShape shape) {
    return shares_exponents ? in_whole_words(shape.rows * shape.columns / kLength) : 0;
}

// Calls `action(offset among the cells, offset of the datums, offset of the exponent)` for each line, face by face.
template <typename Format, typename Action>
void for_each_line(TileShape shape, size_t row_step, const Action& action) {
    const size_t face_rows = std::min(shape.rows, kLength);
    const size_t first_datum = exponent_bytes(Format::kSharesExponents, shape);
    size_t line = 0;
    for (size_t top = 0; top < shape.rows; top += face_rows) {
        for (size_t left = 0; left < shape.columns; left += kLength) {
            for (size_t row = top; row < top + face_rows; ++row, ++line) {
                action(row * row_step + left, first_datum + line * kLength * Format::kBits / 8, line);
            }
        }
    }
}

template <typename Format>
constexpr FormatCodec codec(std::string_view name, uint8_t code, Element element = kFloat32) {
    return {name,
            code,
            static_cast<DataFormat>(code % 16),
            element,
            Format::kBits,
            Format::kSharesExponents,
            [](const float* cells, size_t row_step, TileShape shape, std::byte* tile) {
                for_each_line<Format>(shape, row_step, [=](size_t cell, size_t datums, size_t exponent) {
                    Format::encode(load<uint32_t>(cells + cell), tile + datums, tile + exponent);
                });
            },
            [](const std::byte* tile, TileShape shape, float* cells, size_t row_step) {
                for_each_line<Format>(shape, row_step, [=](size_t cell, size_t datums, size_t exponent) {
                    store(Format::decode(tile + datums, tile + exponent), cells + cell);
                });
            }};
}

template <typename Format>
constexpr FormatCodec codec(DataFormat format, Element element = kFloat32) {
    return codec<Format>(name_of(format), static_cast<uint8_t>(format), element);
}

constexpr Element kInt32{"<i4", 4, INT32_MIN, INT32_MAX};
constexpr Element kInt8{"|i1", 1, INT8_MIN, INT8_MAX};

constexpr Element symmetric(Element element) {
    return {element.dtype, element.bytes, -element.highest, element.highest};
}

constexpr std::array kInt32Codecs{codec<Plain<Bits<uint32_t>>>(DataFormat::Int32, kInt32),
                                  codec<Plain<SignMagnitude<uint32_t>>>(DataFormat::Int32, symmetric(kInt32))};
constexpr std::array kInt8Codecs{codec<Plain<Bits<int8_t>>>(DataFormat::Int8, kInt8),
                                 codec<Plain<SignMagnitude<uint8_t>>>(DataFormat::Int8, symmetric(kInt8))};

}  // namespace

size_t FormatCodec::bytes_of(TileShape shape) const {
    return exponent_bytes(shares_exponents, shape) + in_whole_words(shape.rows * shape.columns * datum_bits / 8);
}

std::span<const FormatCodec> format_codecs() {
    using enum DataFormat;
    static constexpr std::array kCodecs{
        codec<Plain<Bits<uint32_t>>>(Float32),
        codec<Plain<Bits<uint32_t, 0xFFFFE000>>>(Tf32),
        codec<Plain<Bfloat16>>(Float16_b),
        codec<Plain<Minifloat<uint16_t, 10, true>>>(Float16),
        codec<Plain<Minifloat<uint8_t, 2, true>>>(Lf8),
        codec<Plain<Minifloat<uint8_t, 3, false>>>("Fp8_e4m3", 26),
        codec<BlockFloat<8, 8>>(Bfp8_b),
        codec<BlockFloat<4, 8>>(Bfp4_b),
        codec<BlockFloat<2, 8>>(Bfp2_b),
        codec<BlockFloat<8, 5>>(Bfp8),
        codec<BlockFloat<4, 5>>(Bfp4),
        codec<BlockFloat<2, 5>>(Bfp2),
        kInt32Codecs[0],
        codec<Plain<Bits<uint32_t>>>("UInt32", 24, {"<u4", 4, 0, UINT32_MAX}),
        codec<Plain<Bits<uint16_t>>>(UInt16, {"<u2", 2, 0, UINT16_MAX}),
        kInt8Codecs[1],
        codec<Plain<Bits<uint8_t>>>("UInt8", 30, {"|u1", 1, 0, UINT8_MAX}),
    };
    return kCodecs;
}

const FormatCodec& signed_codec(DataFormat format, bool sign_magnitude) {
    return (format == DataFormat::Int32 ? kInt32Codecs : kInt8Codecs)[sign_magnitude ? 1 : 0];
}

}  // namespace tilesim
