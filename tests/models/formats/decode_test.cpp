// Every input of the narrow formats on every target, against the value that its format gives it.
#include "models/formats/decode.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "tests/support/register_datums.h"

namespace tilesim::test {
namespace {

class Decode : public testing::TestWithParam<int64_t> {
protected:
    void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

    template <typename Value>
    void decode(Decoding decoding, const std::vector<Value>& input, uint8_t exponent = 0) {
        rows.resize(input.size() * sizeof(Value) * 8 / input_bits_of(decoding) / kColumns);
        decode_rows(decoding, {reinterpret_cast<const uint8_t*>(input.data()), &exponent, 0, 0}, rows);
    }
    template <typename Value>
    static std::vector<Value> every() {
        std::vector<Value> values(size_t{1} << 8 * sizeof(Value));
        std::iota(values.begin(), values.end(), 0);
        return values;
    }

    uint32_t bits(size_t index) const { return float_bits(rows[index / kColumns], index % kColumns); }
    uint16_t fp16(size_t index) const { return fp16_bits(bits(index)); }

    // The hardware has no FP16 denormals or infinities.
    static double value_of_fp16(uint16_t bits) {
        const int exponent = bits / 1024 % 32;
        return exponent == 0 ? 0 : std::ldexp(1024 + bits % 1024, exponent - 25) * (bits >= 0x8000 ? -1 : 1);
    }

    std::vector<WideRow> rows;
};
INSTANTIATE_TEST_SUITE_P(Target, Decode, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& info) { return hwy::TargetName(info.param); });

TEST_P(Decode, SixteenBitDatumsKeepEveryBit) {
    decode(Decoding::Opaque16, every<uint16_t>());
    for (unsigned input = 0; input < 0x10000; ++input) {
        ASSERT_EQ(rows[input / kColumns].high[input % kColumns], input);
    }
    decode(Decoding::Fp16, every<uint16_t>());
    for (unsigned input = 0; input < 0x10000; ++input) {
        ASSERT_EQ(bits(input), fp16_in_src(input));
    }
    narrow_fp16(rows);
    for (unsigned input = 0; input < 0x10000; ++input) {
        ASSERT_EQ(rows[input / kColumns].high[input % kColumns], fp16_cell(input));
    }
}

TEST_P(Decode, Float32TruncatesAndSaturatesToFp16) {
    std::vector<uint32_t> input(1 << 14);
    std::ranges::generate(input, std::mt19937(533));
    decode(Decoding::Float32ToFp16, input);
    for (size_t index = 0; index < input.size(); ++index) {
        const double magnitude = std::abs(value_of(input[index]));
        const double result = std::abs(value_of_fp16(fp16(index)));
        ASSERT_EQ(fp16(index) >> 15, input[index] >> 31);
        if (magnitude < 0x1p-15) {
            ASSERT_EQ(bits(index) << 1, 0U);
        } else if (magnitude < 0x1p-14) {
            ASSERT_EQ(fp16(index) % 0x8000, input[index] >> 13 & 0x3ff);
        } else if (magnitude < 0x1p17) {
            const double unit = std::ldexp(1, std::ilogb(magnitude) - 10);
            ASSERT_EQ(result, std::trunc(magnitude / unit) * unit);
        } else {
            ASSERT_EQ(result, 131008);
        }
    }
}

TEST_P(Decode, EightBitFloatsKeepTheirValues) {
    for (const auto& [decoding, mantissa_bits, bias] :
         {std::tuple{Decoding::Fp8E5M2, 2, 15}, {Decoding::Fp8E4M3, 3, 7}}) {
        decode(decoding, every<uint8_t>());
        for (int input = 0; input < 256; ++input) {
            const int exponent = input % 128 >> mantissa_bits;
            const double significand =
                input % 128 == 127 ? 2 - 0x1p-10 : 1 + std::fmod(std::ldexp(input, -mantissa_bits), 1);
            ASSERT_EQ(value_of_fp16(fp16(input)),
                      exponent == 0 ? 0 : std::ldexp(input < 128 ? significand : -significand, exponent - bias));
        }
    }
}

TEST_P(Decode, IntegersAreMagnitudesUnderAFixedExponent) {
    for (const int signed_from : {128, 256}) {
        decode(signed_from == 128 ? Decoding::Int8 : Decoding::UInt8, every<uint8_t>());
        for (int input = 0; input < 256; ++input) {
            const int magnitude = input % signed_from;
            ASSERT_EQ(bits(input),
                      fp16_in_src(input / signed_from * 0x8000 + (magnitude != 0 ? 0x4000 : 0) + magnitude));
        }
    }
}

TEST_P(Decode, BlockFloatsKeepTheirValues) {
    using enum Decoding;
    for (const Decoding decoding :
         {Bfp8, Bfp4, Bfp2, Bfp8a, Bfp4a, Bfp4aAtFullRate, Bfp2a, UnpaddedBfp8a, UnpaddedBfp4a, UnpaddedBfp2a}) {
        const int width = static_cast<int>(input_bits_of(decoding));
        const int sign_bit = 1 << (width - 1);
        const bool fp16_range = gives_fp16(decoding);
        const bool pads = fp16_range && decoding < UnpaddedBfp8a;
        const double infinity = !fp16_range ? HUGE_VAL : !pads ? 65536 : decoding == Bfp4aAtFullRate ? 122880 : 131008;
        for (const int exponent : {7, 15, 30, 31}) {
            decode(decoding, every<uint8_t>(), exponent);
            for (int index = 0; index < 256 * 8 / width; ++index) {
                const int datum = (index * width / 8 >> index * width % 8) % (2 * sign_bit);
                const bool infinite = datum == sign_bit || (pads && exponent == 31 && datum % sign_bit == sign_bit - 1);
                const double magnitude =
                    infinite ? infinity : std::ldexp(datum % sign_bit, exponent - (fp16_range ? 15 : 127) - width + 2);
                ASSERT_EQ(fp16_range ? value_of_fp16(fp16(index)) : value_of(bits(index)),
                          datum < sign_bit ? magnitude : -magnitude)
                    << width << " bits, exponent " << exponent << ", datum " << datum;
            }
        }
    }
}

}  // namespace
}  // namespace tilesim::test
