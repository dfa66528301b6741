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

// Calls `action(offset among the cells, offset of the datums, offset of the exponent)` for each line, row by row.
template <typename Format, typename Action>
void for_each_line(TileShape shape, size_t row_step, const Action& action) {
    const size_t face_rows = std::min(shape.rows, kLength);
    const size_t faces_across = shape.columns / kLength;
    const size_t first_datum = exponent_bytes(Format::kSharesExponents, shape);
    for (size_t top = 0; top < shape.rows; top += face_rows) {
        for (size_t row = 0; row < face_rows; ++row) {
            for (size_t face = 0; face < faces_across; ++face) {
                const size_t line = top * faces_across + face * face_rows + row;
                action((top + row) * row_step + face * kLength, first_datum + line * kLength * Format::kBits / 8, line);
            }
        }
    }
}

// The same loops, compiled again for the hosts that have wider vectors.
#if defined(__x86_64__) && !defined(__clang__)
#define TILESIM_WIDE_LOOPS [[gnu::flatten, gnu::target_clones("default", "avx2")]]
#else
#define TILESIM_WIDE_LOOPS [[gnu::flatten]]
#endif

template <typename Format>
TILESIM_WIDE_LOOPS void encode_lines(const float* cells, size_t row_step, TileShape shape, std::byte* tile) {
    // The processor does not foresee a walk by tiles, and would wait for memory at each row.
    for_each_line<Format>(shape, row_step, [=](size_t cell, size_t, size_t) { __builtin_prefetch(cells + cell); });
    for_each_line<Format>(shape, row_step, [=](size_t cell, size_t datums, size_t exponent) {
        Format::encode(cells + cell, tile + datums, tile + exponent);
    });
}

template <typename Format>
TILESIM_WIDE_LOOPS void decode_lines(const std::byte* tile, TileShape shape, float* cells, size_t row_step) {
    for_each_line<Format>(shape, row_step, [=](size_t cell, size_t datums, size_t exponent) {
        Format::decode(tile + datums, tile + exponent, cells + cell);
    });
}

// `kind` is a DataFormat or a FormatVariant.
template <typename Format>
constexpr FormatCodec codec(auto kind, Element element = kFloat32) {
    const auto code = static_cast<uint8_t>(kind);
    return {kFormatNames[code],
            code,
            static_cast<DataFormat>(code % 16),
            element,
            Format::kBits,
            Format::kSharesExponents,
            encode_lines<Format>,
            decode_lines<Format>};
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
    using enum FormatVariant;
    static constexpr std::array kCodecs{
        codec<Plain<Bits<uint32_t>>>(Float32),
        codec<Plain<Bits<uint32_t, 0xFFFFE000>>>(Tf32),
        codec<Plain<Bfloat16>>(Float16_b),
        codec<Plain<Minifloat<uint16_t, 10, true>>>(Float16),
        codec<Plain<Minifloat<uint8_t, 2, true>>>(Lf8),
        codec<Plain<Minifloat<uint8_t, 3, false>>>(Fp8_e4m3),
        codec<BlockFloat<8, 8>>(Bfp8_b),
        codec<BlockFloat<4, 8>>(Bfp4_b),
        codec<BlockFloat<2, 8>>(Bfp2_b),
        codec<BlockFloat<8, 5>>(Bfp8),
        codec<BlockFloat<4, 5>>(Bfp4),
        codec<BlockFloat<2, 5>>(Bfp2),
        kInt32Codecs[0],
        codec<Plain<Bits<uint32_t>>>(UInt32, {"<u4", 4, 0, UINT32_MAX}),
        codec<Plain<Bits<uint16_t>>>(UInt16, {"<u2", 2, 0, UINT16_MAX}),
        kInt8Codecs[1],
        codec<Plain<Bits<uint8_t>>>(UInt8, {"|u1", 1, 0, UINT8_MAX}),
    };
    return kCodecs;
}

const FormatCodec& signed_codec(DataFormat format, bool sign_magnitude) {
    return (format == DataFormat::Int32 ? kInt32Codecs : kInt8Codecs)[sign_magnitude ? 1 : 0];
}

}  // namespace tilesim
