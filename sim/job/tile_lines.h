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
T load(const void* line, size_t index) {
    T value;
    std::memcpy(&value, static_cast<const std::byte*>(line) + index * sizeof(T), sizeof(T));
    return value;
}

template <typename T>
void store(T value, void* line, size_t index) {
    std::memcpy(static_cast<std::byte*>(line) + index * sizeof(T), &value, sizeof(T));
}

// A format in which each value stands alone.
template <typename Datum>
struct Plain {
    using Stored = decltype(Datum::encode(0));
    static constexpr unsigned kBits = 8 * sizeof(Stored);
    static constexpr bool kSharesExponents = false;

    static void encode(const float* __restrict cells, std::byte* __restrict datums, std::byte* /*exponent*/) {
        for (size_t i = 0; i < kLength; ++i) {
            store<Stored>(Datum::encode(load<uint32_t>(cells, i)), datums, i);
        }
    }

    static void decode(const std::byte* __restrict datums, const std::byte* /*exponent*/, float* __restrict cells) {
        for (size_t i = 0; i < kLength; ++i) {
            store<uint32_t>(Datum::decode(load<Stored>(datums, i)), cells, i);
        }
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
    static constexpr size_t kPerWord = 32 / kBits;

    // Each significand is aligned to the shared exponent, dropping what falls off its 24 bits, and only then rounded.
    static void encode(const float* __restrict cells, std::byte* __restrict datums, std::byte* exponent) {
        const auto in_range = [](int32_t size) {
            return kRebias == 0 ? size : std::clamp(size, kRebias << 23, ((kRebias + 32) << 23) - 1);
        };
        int32_t shared = 0;
        for (size_t i = 0; i < kLength; ++i) {
            shared = std::max(shared, load<int32_t>(cells, i) & kInfinity);
        }
        shared = in_range(shared) & kInfinity;
        Line<uint32_t> codes;
        for (size_t i = 0; i < kLength; ++i) {
            constexpr int kDropped = 25 - kBits;
            const auto bits = load<uint32_t>(cells, i);
            const auto size = static_cast<int32_t>(bits & kMagnitude);
            const int32_t is_normal = -static_cast<int32_t>(size >= kOneExponent);
            const int32_t rescaled = std::max(in_range(size) - shared + (150 << 23), 0) & is_normal;
            const auto aligned = static_cast<int32_t>(__builtin_bit_cast(float, rescaled));
            const int32_t rounded =
                std::min((aligned + (1 << (kDropped - 1)) - 1 + (aligned >> kDropped & 1)) >> kDropped, kSign - 1);
            codes[i] = rounded | (bits >> (32 - kBits) & (rounded + kSign - 1) & kSign);  // zero has no sign
        }
        *exponent = static_cast<std::byte>((shared >> 23) - kRebias);
        if constexpr (kPerByte == 1) {
            std::ranges::transform(codes, datums, [](uint32_t code) { return static_cast<std::byte>(code); });
        } else {
            for (size_t word = 0; word < kLength / kPerWord; ++word) {
                uint32_t joined = 0;
                for (size_t i = 0; i < kPerWord; ++i) {
                    joined |= codes[word * kPerWord + i] << i * kBits;
                }
                store(joined, datums, word);
            }
        }
    }

    static void decode(const std::byte* __restrict datums, const std::byte* exponent, float* __restrict cells) {
        const int32_t shared = std::to_integer<int32_t>(*exponent) % (1 << kExponentBits) + kRebias;
        const int32_t shift = (shared - 125 - static_cast<int32_t>(kBits)) * kOneExponent;
        Line<uint8_t> codes;
        for (size_t i = 0; i < kLength; ++i) {
            codes[i] = std::to_integer<uint8_t>(datums[i / kPerByte]) >> i % kPerByte * kBits;
        }
        for (size_t i = 0; i < kLength; ++i) {
            const int32_t count = codes[i] & (kSign - 1);
            const int32_t size = __builtin_bit_cast(int32_t, static_cast<float>(count)) + shift;
            const int32_t is_normal = -static_cast<int32_t>(count != 0) & -static_cast<int32_t>(size >= kOneExponent);
            store<uint32_t>(static_cast<uint32_t>(codes[i] & kSign) << (32 - kBits) | (size & is_normal), cells, i);
        }
    }
};

}  // namespace tilesim::lines
