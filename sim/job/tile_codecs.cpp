// The loops here have a fixed length and no branches, so that the compiler turns them into vector code.
#include <algorithm>
#include <array>
#include <cstring>

#include "sim/job/tiles.h"

namespace tilesim {

namespace {

// A tile is four 16x16 faces, so its unit of storage is a line of 16 values.
constexpr size_t kLineLength = 16;
constexpr size_t kLines = 64;
constexpr int32_t kMagnitude = 0x7FFFFFFF;
constexpr int32_t kInfinity = 0x7F800000;

template <typename T>
using Line = std::array<T, kLineLength>;

template <typename T>
Line<T> load(const void* from) {
    Line<T> line;
    std::memcpy(line.data(), from, sizeof(line));
    return line;
}

template <typename T>
void store(const Line<T>& line, void* to) {
    std::memcpy(to, line.data(), sizeof(line));
}

template <uint32_t kKeptBits>
struct Words {
    static constexpr size_t kTileBytes = kLines * sizeof(Line<uint32_t>);

    static void encode(Line<uint32_t> bits, size_t line, std::byte* tile) {
        for (uint32_t& word : bits) {
            word &= kKeptBits;
        }
        store(bits, tile + line * sizeof(bits));
    }

    static Line<uint32_t> decode(const std::byte* tile, size_t line) {
        return load<uint32_t>(tile + line * sizeof(Line<uint32_t>));
    }
};

// Rounds to nearest, ties to even. Every NaN becomes the one quiet NaN.
struct Bfloat16 {
    static constexpr size_t kTileBytes = kLines * sizeof(Line<uint16_t>);

    static void encode(const Line<uint32_t>& bits, size_t line, std::byte* tile) {
        Line<uint16_t> halves;
        for (size_t i = 0; i < kLineLength; ++i) {
            const bool is_nan = static_cast<int32_t>(bits[i] & kMagnitude) > kInfinity;
            halves[i] = (is_nan ? 0x7FC00000 : bits[i] + 0x7FFF + (bits[i] >> 16 & 1)) >> 16;
        }
        store(halves, tile + line * sizeof(halves));
    }

    static Line<uint32_t> decode(const std::byte* tile, size_t line) {
        const auto halves = load<uint16_t>(tile + line * sizeof(Line<uint16_t>));
        Line<uint32_t> bits;
        for (size_t i = 0; i < kLineLength; ++i) {
            bits[i] = uint32_t{halves[i]} << 16;
        }
        return bits;
    }
};

// A line shares its largest exponent. The 64 exponents come first, then a sign and a 7-bit magnitude for each value.
struct BlockFloat8 {
    static constexpr size_t kTileBytes = kLines + kLines * kLineLength;

    // Each significand is aligned to the shared exponent, dropping what falls off its 24 bits, and only then rounded.
    static void encode(const Line<uint32_t>& bits, size_t line, std::byte* tile) {
        int32_t shared = 0;
        for (const uint32_t word : bits) {
            shared = std::max(shared, static_cast<int32_t>(word & kInfinity));
        }
        Line<uint8_t> codes;
        for (size_t i = 0; i < kLineLength; ++i) {
            const auto magnitude = static_cast<int32_t>(bits[i] & kMagnitude);
            const int32_t is_normal = -static_cast<int32_t>(magnitude >= 1 << 23);
            const int32_t rescaled = std::max(magnitude - shared + (150 << 23), 0) & is_normal;
            const auto aligned = static_cast<int32_t>(__builtin_bit_cast(float, rescaled));
            const int32_t rounded = std::min((aligned + 0xFFFF + (aligned >> 17 & 1)) >> 17, 127);
            codes[i] = rounded | (bits[i] >> 24 & (rounded + 127) & 0x80);  // zero has no sign
        }
        tile[line] = static_cast<std::byte>(shared >> 23);
        store(codes, tile + kLines + line * kLineLength);
    }

    static Line<uint32_t> decode(const std::byte* tile, size_t line) {
        const int32_t shift = (std::to_integer<int32_t>(tile[line]) - 133) * (1 << 23);
        const auto codes = load<uint8_t>(tile + kLines + line * kLineLength);
        Line<uint32_t> bits;
        for (size_t i = 0; i < kLineLength; ++i) {
            const int32_t count = codes[i] & 0x7F;
            const int32_t magnitude = __builtin_bit_cast(int32_t, static_cast<float>(count)) + shift;
            const int32_t is_normal = -static_cast<int32_t>(count != 0) & -static_cast<int32_t>(magnitude >= 1 << 23);
            bits[i] = (codes[i] & 0x80U) << 24 | (magnitude & is_normal);
        }
        return bits;
    }
};

constexpr size_t offset_of(size_t line, size_t row_step) {
    const size_t face = line / 16;
    return (face / 2 * 16 + line % 16) * row_step + face % 2 * kLineLength;
}

template <typename Format>
constexpr TileCodec codec(DataFormat format) {
    return {format, Format::kTileBytes,
            [](const float* values, size_t row_step, std::byte* tile) {
                for (size_t line = 0; line < kLines; ++line) {
                    Format::encode(load<uint32_t>(values + offset_of(line, row_step)), line, tile);
                }
            },
            [](const std::byte* tile, float* values, size_t row_step) {
                for (size_t line = 0; line < kLines; ++line) {
                    store(Format::decode(tile, line), values + offset_of(line, row_step));
                }
            }};
}

}  // namespace

std::span<const TileCodec> tile_codecs() {
    static constexpr std::array kCodecs{
        codec<Words<0xFFFFFFFF>>(DataFormat::Float32),
        codec<Words<0xFFFFE000>>(DataFormat::Tf32),
        codec<Bfloat16>(DataFormat::Float16_b),
        codec<BlockFloat8>(DataFormat::Bfp8_b),
    };
    return kCodecs;
}

}  // namespace tilesim
