// Each format's way with one row of a face. The loops have a fixed length and no branches, so that the compiler
// turns them into vector code.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace tilesim::lines {

constexpr size_t kLength = 16;
constexpr int32_t kMagnitude = 0x7FFFFFFF;
constexpr int32_t kInfinity = 0x7F800000;
constexpr int32_t kOneExponent = 1 << 23;

template <typename T>
using Line = std::array<T, kLength>;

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

// A format in which each value stands alone.
template <typename Datum>
struct Plain {
    using Stored = decltype(Datum::encode(0));
    static constexpr unsigned kBits = 8 * sizeof(Stored);
    static constexpr bool kSharesExponents = false;

    static void encode(const Line<uint32_t>& cells, std::byte* datums, std::byte* /*exponent*/) {
        Line<Stored> stored;
        std::ranges::transform(cells, stored.begin(), [](uint32_t cell) { return Datum::encode(cell); });
        store(stored, datums);
    }

    static Line<uint32_t> decode(const std::byte* datums, const std::byte* /*exponent*/) {
        Line<uint32_t> cells;
        std::ranges::transform(load<Stored>(datums), cells.begin(), [](Stored datum) { return Datum::decode(datum); });
        return cells;
    }
};

template <typename Stored, uint32_t kKeptBits = 0xFFFFFFFF>
struct Bits {
    static Stored encode(uint32_t cell) { return static_cast<Stored>(cell & kKeptBits); }
    static uint32_t decode(Stored datum) { return static_cast<std::common_type_t<int, Stored>>(datum); }
};

template <typename Stored>
struct SignMagnitude {
    static constexpr uint32_t kSign = 1U << (8 * sizeof(Stored) - 1);

    static Stored encode(uint32_t cell) { return static_cast<int32_t>(cell) < 0 ? kSign | -cell : cell; }
    static uint32_t decode(Stored datum) { return datum >= kSign ? kSign - datum : datum; }
};

// Rounds to nearest, ties to even. Every NaN becomes the one quiet NaN.
struct Bfloat16 {
    static uint16_t encode(uint32_t bits) {
        const bool is_nan = static_cast<int32_t>(bits & kMagnitude) > kInfinity;
        return (is_nan ? 0x7FC00000 : bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
    }
    static uint32_t decode(uint16_t datum) { return uint32_t{datum} << 16; }
};

// An IEEE-style float with denormals, rounded to nearest even. One without infinities saturates.
template <typename Stored, int kMantissaBits, bool kHasInfinity>
struct Minifloat {
    static constexpr int kWidth = 8 * sizeof(Stored) - 1;
    static constexpr int kDropped = 23 - kMantissaBits;
    static constexpr int32_t kAllOnes = (1 << kWidth) - 1;
    static constexpr int32_t kTop = kHasInfinity ? kAllOnes >> kMantissaBits << kMantissaBits : kAllOnes - 1;
    static constexpr int32_t kNan = kHasInfinity ? kTop | 1 << (kMantissaBits - 1) : kAllOnes;
    static constexpr int32_t kRebias = (128 - (1 << (kWidth - kMantissaBits - 1))) * kOneExponent;
    // The last place of this float is worth the smallest denormal.
    static constexpr int32_t kAnchor = kRebias + (kDropped + 1) * kOneExponent;

    static float as_float(int32_t bits) { return __builtin_bit_cast(float, bits); }
    static int32_t choose(bool first, int32_t one, int32_t other) { return other ^ ((one ^ other) & -int32_t{first}); }

    static Stored encode(uint32_t bits) {
        const auto size = static_cast<int32_t>(bits & kMagnitude);
        const int32_t normal = (size - kRebias + (1 << (kDropped - 1)) - 1 + (size >> kDropped & 1)) >> kDropped;
        const int32_t denormal = __builtin_bit_cast(int32_t, as_float(size) + as_float(kAnchor)) - kAnchor;
        const int32_t number = choose(size < kRebias + kOneExponent, denormal, std::min(normal, kTop));
        return bits >> 31 << kWidth | choose(size > kInfinity, kNan, number);
    }

    static uint32_t decode(Stored datum) {
        const int32_t size = datum & kAllOnes;
        const int32_t denormal = __builtin_bit_cast(int32_t, as_float(kAnchor + size) - as_float(kAnchor));
        const int32_t number = choose(size < 1 << kMantissaBits, denormal, (size << kDropped) + kRebias);
        return uint32_t{datum} >> kWidth << 31 | choose(size > kTop - kHasInfinity, number | kInfinity, number);
    }
};

// A line shares its largest exponent, of eight bits or of five. Each value is a sign and a magnitude.
template <unsigned kDatumBits, int kExponentBits>
struct BlockFloat {
    static constexpr unsigned kBits = kDatumBits;
    static constexpr bool kSharesExponents = true;
    static constexpr int32_t kSign = 1 << (kBits - 1);
    static constexpr int32_t kRebias = kExponentBits == 8 ? 0 : 112;
    static constexpr size_t kPerByte = 8 / kBits;

    // Each significand is aligned to the shared exponent, dropping what falls off its 24 bits, and only then rounded.
    static void encode(const Line<uint32_t>& bits, std::byte* datums, std::byte* exponent) {
        const auto in_range = [](int32_t size) {
            return kRebias == 0 ? size : std::clamp(size, kRebias << 23, ((kRebias + 32) << 23) - 1);
        };
        int32_t shared = 0;
        for (const uint32_t word : bits) {
            shared = std::max(shared, static_cast<int32_t>(word & kInfinity));
        }
        shared = in_range(shared) & kInfinity;
        Line<uint8_t> codes;
        for (size_t i = 0; i < kLength; ++i) {
            constexpr int kDropped = 25 - kBits;
            const auto size = static_cast<int32_t>(bits[i] & kMagnitude);
            const int32_t is_normal = -static_cast<int32_t>(size >= kOneExponent);
            const int32_t rescaled = std::max(in_range(size) - shared + (150 << 23), 0) & is_normal;
            const auto aligned = static_cast<int32_t>(__builtin_bit_cast(float, rescaled));
            const int32_t rounded =
                std::min((aligned + (1 << (kDropped - 1)) - 1 + (aligned >> kDropped & 1)) >> kDropped, kSign - 1);
            codes[i] = rounded | (bits[i] >> (32 - kBits) & (rounded + kSign - 1) & kSign);  // zero has no sign
        }
        *exponent = static_cast<std::byte>((shared >> 23) - kRebias);
        std::array<uint8_t, kLength / kPerByte> bytes{};
        for (size_t i = 0; i < kLength; ++i) {
            bytes[i / kPerByte] |= codes[i] << i % kPerByte * kBits;
        }
        std::memcpy(datums, bytes.data(), bytes.size());
    }

    static Line<uint32_t> decode(const std::byte* datums, const std::byte* exponent) {
        const int32_t shared = std::to_integer<int32_t>(*exponent) % (1 << kExponentBits) + kRebias;
        const int32_t shift = (shared - 125 - static_cast<int32_t>(kBits)) * kOneExponent;
        Line<uint8_t> codes;
        for (size_t i = 0; i < kLength; ++i) {
            codes[i] = std::to_integer<uint8_t>(datums[i / kPerByte]) >> i % kPerByte * kBits;
        }
        Line<uint32_t> bits;
        for (size_t i = 0; i < kLength; ++i) {
            const int32_t count = codes[i] & (kSign - 1);
            const int32_t size = __builtin_bit_cast(int32_t, static_cast<float>(count)) + shift;
            const int32_t is_normal = -static_cast<int32_t>(count != 0) & -static_cast<int32_t>(size >= kOneExponent);
            bits[i] = static_cast<uint32_t>(codes[i] & kSign) << (32 - kBits) | (size & is_normal);
        }
        return bits;
    }
};

}  // namespace tilesim::lines
