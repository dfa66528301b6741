// Checks the vector code of every target against arithmetic on doubles.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>
#include <vector>

#include "models/formats/decode.h"
#include "models/formats/encode.h"
#include "models/formats/usual_encodings.h"
#include "tests/support/register_datums.h"

namespace tilesim::test {
namespace {

using Bits = std::array<uint32_t, kColumns>;
constexpr uint32_t kSignBit = 0x80000000;

class Formats : public testing::TestWithParam<int64_t> {
protected:
    void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

    // Rich in ties, carries, denormals and NaN, with exponents close enough to share a block.
    Bits random_row() {
        constexpr uint32_t kCentres[] = {0, 3, 127, 200, 252, 255};
        constexpr uint32_t kMantissas[] = {0,       0x1000,   0x0fff,   0x8000,   0x7fff,
                                           0x10000, 0x7e0000, 0x7f0000, 0x7f8000, 0x7ff000};
        const int centre = kCentres[random_() % std::size(kCentres)];
        Bits row;
        for (uint32_t& bits : row) {
            const uint32_t exponent = std::clamp(centre + 2 - static_cast<int>(random_() % 12), 0, 255);
            const uint32_t mantissa =
                random_() % 2 == 0 ? random_() % 0x800000 : kMantissas[random_() % std::size(kMantissas)];
            bits = (random_() & kSignBit) | exponent << 23 | mantissa;
        }
        return row;
    }

private:
    std::mt19937 random_{533};
};

// Every target that this machine runs, and the portable one.
std::vector<int64_t> targets() {
    std::vector<int64_t> all;
    for (int64_t left = hwy::SupportedTargets() & (HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON); left != 0;
         left &= left - 1) {
        all.push_back(left & -left);
    }
    all.push_back(HWY_BASELINE_SCALAR);
    return all;
}
INSTANTIATE_TEST_SUITE_P(Target, Formats, testing::ValuesIn(targets()),
                         [](const auto& info) { return hwy::TargetName(info.param); });

Bits decoded(Decoding decoding, const void* datums, uint8_t exponent = 0) {
    WideRow row;
    decode_rows(decoding, {static_cast<const uint8_t*>(datums), &exponent}, {&row, 1});
    Bits bits;
    for (unsigned column = 0; column < kColumns; ++column) {
        bits[column] = float_bits(row, column);
    }
    return bits;
}

PackedRows encoded(Encoding encoding, const Bits& bits, uint16_t kept_columns = 0xffff) {
    WideRow row;
    std::ranges::transform(bits, row.high.begin(), high_cell);
    std::ranges::copy(bits, row.low.begin());
    MaskedRows rows{.base = &row.high, .count = 1};
    encoding.low_half_offset = 1;
    rows.kept_columns.fill(kept_columns);
    PackedRows packed{};
    Row largest_exponents{};
    encoder_for(encoding)(encoding, rows, packed, largest_exponents);
    return packed;
}

Bits as_float32(const PackedRows& packed) {
    Bits bits;
    std::memcpy(bits.data(), packed.datums.data(), sizeof(bits));
    return bits;
}

Bits each(Bits bits, auto change) {
    std::ranges::transform(bits, bits.begin(), change);
    return bits;
}

uint32_t flushed_bf16(uint32_t bits) {
    return bits & (std::fpclassify(value_of(bits)) == FP_SUBNORMAL ? kSignBit : 0xffff0000);
}

uint32_t rounded(uint32_t bits, int mantissa_bits) {
    const double value = value_of(bits);
    const double unit = std::ldexp(1, std::clamp(std::ilogb(value), -126, 127) - mantissa_bits);
    const double result = std::round(value / unit) * unit;
    if (std::abs(result) < 0x1p-126) {
        return 0;
    }
    return std::abs(result) < 0x1p128 ? bits_of(static_cast<float>(result)) : (bits & kSignBit) | bits_of(INFINITY);
}

TEST_P(Formats, Float32IsKeptOrTruncated) {
    for (int trial = 0; trial < 500; ++trial) {
        const Bits row = random_row();
        ASSERT_EQ(decoded(Decoding::Float32, row.data()), row);
        ASSERT_EQ(decoded(Decoding::Float32ToTf32, row.data()),
                  each(row, [](uint32_t bits) { return bits >> 13 << 13; }));
        ASSERT_EQ(decoded(Decoding::Float32ToBf16, row.data()), each(row, flushed_bf16));
        ASSERT_EQ(as_float32(encoded({}, row)), row);
    }
}

TEST_P(Formats, EveryBf16SurvivesARoundTrip) {
    for (uint32_t first = 0; first < 0x10000; first += kColumns) {
        Bits row;
        std::ranges::generate(row, [next = first]() mutable { return next++ << 16; });
        ASSERT_EQ(decoded(Decoding::Bf16, encoded({.packing = Packing::HighHalves}, row).datums.data()), row);
    }
}

TEST_P(Formats, EveryNormalBfp8DatumDecodesToItsValue) {
    std::array<uint8_t, kColumns> bytes{};
    for (int exponent = 7; exponent < 255; ++exponent) {
        for (int magnitude = 1; magnitude < 128; ++magnitude) {
            bytes[3] = magnitude;
            bytes[12] = magnitude + 128;
            const Bits row = decoded(Decoding::Bfp8, bytes.data(), exponent);
            ASSERT_EQ(value_of(row[3]), std::ldexp(magnitude, exponent - 133));
            ASSERT_EQ(value_of(row[12]), -std::ldexp(magnitude, exponent - 133));
            ASSERT_EQ(row[0], 0U);
        }
    }
}

TEST_P(Formats, Bfp8MinusZeroIsMinusInfinityAndSmallExponentsWrap) {
    const std::array<uint8_t, kColumns> bytes = {0x80, 0x01};
    const Bits row = decoded(Decoding::Bfp8, bytes.data(), 2);
    EXPECT_EQ(value_of(row[0]), -INFINITY);
    EXPECT_EQ(row[1], (256U + 2 - 6) << 23);
}

TEST_P(Formats, ATransposedFaceHoldsRowsAsColumns) {
    std::array<Bits, kFaceRows> rows;
    std::ranges::generate(rows, [this] { return random_row(); });
    const std::array<uint8_t, kFaceRows> exponents = {120, 121, 122, 123, 124, 125, 126, 127, 9, 8, 7, 6, 5, 4, 3, 2};
    const EncodedRows from{reinterpret_cast<const uint8_t*>(rows.data()), exponents.data()};
    for (const Decoding decoding : {Decoding::Float32ToTf32, Decoding::Float32ToBf16, Decoding::Bf16, Decoding::Bfp8}) {
        std::array<WideRow, kFaceRows> plain;
        std::array<WideRow, kFaceRows> transposed;
        decode_rows(decoding, from, plain);
        decode_face_transposed(decoding, from, transposed);
        for (unsigned index = 0; index < kFaceRows * kColumns; ++index) {
            ASSERT_EQ(float_bits(transposed[index / 16], index % 16), float_bits(plain[index % 16], index / 16));
        }
    }
}

TEST_P(Formats, EarlyRoundingIsToNearestWithTiesAwayFromZero) {
    using enum EarlyConversion;
    for (int trial = 0; trial < 2000; ++trial) {
        const Bits row = random_row();
        for (const auto& [early, kept] : {std::pair{RoundToTf32, 10}, {RoundToBf16, 7}, {RoundToE8m6, 6}}) {
            ASSERT_EQ(as_float32(encoded({.early = early}, row)),
                      each(row, [bits_kept = kept](uint32_t bits) { return rounded(bits, bits_kept); }));
        }
        ASSERT_EQ(as_float32(encoded({.early = TruncateToBf16}, row)),
                  each(row, [](uint32_t bits) { return bits >> 16 << 16; }));
    }
}

TEST_P(Formats, LateNarrowingTruncatesAndFlushesDenormals) {
    for (int trial = 0; trial < 500; ++trial) {
        const Bits row = random_row();
        const PackedRows packed = encoded({.flushes_below = 0x80, .packing = Packing::HighHalves}, row);
        ASSERT_EQ(decoded(Decoding::Bf16, packed.datums.data()), each(row, flushed_bf16));
    }
}

TEST_P(Formats, ABlockSharesItsLargestExponentAndRoundsTheRest) {
    for (int trial = 0; trial < 2000; ++trial) {
        const Bits row = each(random_row(), [](uint32_t bits) { return rounded(bits, 7); });
        const int shared = std::ranges::max(each(row, [](uint32_t bits) { return bits >> 23 & 0xff; }));
        const PackedRows packed = encoded({.packing = Packing::BlockOfBf16, .datum_bits = 8}, row);
        ASSERT_EQ(packed.exponents[0], shared);
        for (unsigned column = 0; column < kColumns; ++column) {
            const double size = std::min<double>(std::abs(value_of(row[column])), 0x1p128);  // infinity is not special
            const long magnitude = std::min(std::lround(std::ldexp(size, 133 - shared)), 127L);
            ASSERT_EQ(packed.datums[column], magnitude + (magnitude != 0 && row[column] >= kSignBit ? 128 : 0));
        }
    }
}

// The tests above check the general stages, which any difference from a usual encoding selects.
TEST_P(Formats, UsualEncodingsGiveWhatTheGeneralStagesGive) {
    for (int trial = 0; trial < 200; ++trial) {
        std::array<Row, 12> cells{};
        MaskedRows rows{.base = cells.data(), .high = {0, 1, 2, 3}, .count = trial % kReadInterfaces + 1};
        std::swap(rows.high[0], rows.high[trial / 4 % 2]);
        for (unsigned row = 0; row < kReadInterfaces; ++row) {
            const Bits bits = random_row();
            std::ranges::transform(bits, cells[row].begin(), high_cell);
            std::ranges::copy(bits, cells[row + 8].begin());
            rows.kept_columns[row] = trial % 3 == 0 ? random_row()[0] : 0xffff;
        }
        for (Encoding usual : kUsualEncodings) {
            usual.masked_cell = trial % 5 == 0 ? 0x80ff : 0;
            Encoding general = usual;
            general.relu.clamped = 1;  // ReLU is off
            ASSERT_NE(encoder_for(usual), encoder_for(general));
            const auto outcome = [&](const Encoding& encoding) {
                PackedRows packed{};
                Row largest_exponents{};
                encoder_for(encoding)(encoding, rows, packed, largest_exponents);
                return std::tuple(packed.datums, packed.exponents, largest_exponents);
            };
            ASSERT_EQ(outcome(usual), outcome(general));
        }
    }
}

TEST_P(Formats, MaskedColumnsBecomeZeroOrMinusInfinity) {
    const Bits row = random_row();
    for (unsigned column = 0; column < kColumns; ++column) {
        Bits expected = row;
        expected[column] = 0;
        EXPECT_EQ(as_float32(encoded({}, row, ~(1U << column))), expected);
        expected[column] = bits_of(-INFINITY);
        EXPECT_EQ(as_float32(encoded({.masked_cell = 0x80ff}, row, ~(1U << column))), expected);
    }
}

}  // namespace
}  // namespace tilesim::test
