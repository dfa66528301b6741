// What the packer does to each datum, against arithmetic on real numbers and the cases that the documentation names.
#include <hwy/targets.h>

#include <cmath>
#include <random>

#include "tests/models/packer/pack_bench.h"

namespace tilesim::test {
namespace {

using testing::ElementsAre;
using enum DataFormat;
using Codes = std::vector<uint32_t>;

class PackDatums : public Pack, public testing::WithParamInterface<int64_t> {
protected:
    void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

    // Packs up to a tile of datums, and gives their codes of `bits` bits. Float16 goes in as such.
    Codes packed(DataFormat in, DataFormat out, unsigned bits, const Codes& datums, bool from_fp16 = false) {
        use_formats(in, out);
        set(cfg::PCK_DEST_RD_CTRL_Read_32b_data, !from_fp16);
        for (unsigned index = 0; index < 1024; ++index) {
            const uint32_t datum = index < datums.size() ? datums[index] : 0;
            if (from_fp16) {
                state.dst.rows[index / 16][index % 16] = (datum & 0x8000) | datum % 1024 * 32 | datum / 1024 % 32;
            } else {
                set_wide(index / 16, index % 16, datum);
            }
        }
        pack_tile();
        const auto words = get<uint32_t>(kTile + (bits <= 8 ? 64 : 0), 1024);
        Codes codes(datums.size());
        for (size_t index = 0; index < codes.size(); ++index) {
            codes[index] = words[index * bits / 32] >> index * bits % 32 & ((uint64_t{1} << bits) - 1);
        }
        return codes;
    }

    template <typename Stored>
    Codes sums(DataFormat format, const std::vector<Stored>& old, const Codes& terms) {
        set(cfg::THCON_SEC_REG1_Pack_L1_Acc[0], 1);
        set(cfg::PCK_DEST_RD_CTRL_Read_int8, 1);
        put(kTile + (sizeof(Stored) == 1 ? 64 : 0), old);
        return packed(format, format, 8 * sizeof(Stored), terms, format == Float16);
    }

    Codes random_floats(int lowest_power, int powers) {
        Codes datums(1024);
        std::ranges::generate(datums, [&] {
            return (random() & (random() % 2 == 0 ? 0x807fffff : 0x807ff000)) | (127 + lowest_power + random() % powers)
                                                                                    << 23;
        });
        return datums;
    }

    std::mt19937 random{533};
};
INSTANTIATE_TEST_SUITE_P(Target, PackDatums, testing::Values(int64_t{0}, int64_t{HWY_BASELINE_SCALAR}));

// The value of a code that has neither denormals nor infinities.
double value_of_code(uint32_t code, int exponent_bits, int mantissa_bits) {
    const int exponent = static_cast<int>(code >> mantissa_bits) % (1 << exponent_bits);
    const double significand = 1 + std::ldexp(code % (1 << mantissa_bits), -mantissa_bits);
    const double size = exponent == 0 ? 0 : std::ldexp(significand, exponent + 1 - (1 << (exponent_bits - 1)));
    return code >> (exponent_bits + mantissa_bits) != 0 ? -size : size;
}

double shortened(double value, int mantissa_bits, double (*to_whole)(double)) {
    const double unit = value == 0 ? 1 : std::ldexp(1, std::ilogb(value) - mantissa_bits);
    return to_whole(value / unit) * unit;
}

TEST_P(PackDatums, NarrowFloatsAreRoundedEarlyAndTruncatedLate) {
    const Codes datums = random_floats(-6, 14);
    const Codes late = packed(Float32, Float16, 16, datums);
    set(cfg::PCK_DEST_RD_CTRL_Round_10b_mant, 1);
    const Codes early = packed(Float16, Float16, 16, datums);
    const Codes e5m2 = packed(Float16, Lf8, 8, datums);
    set(cfg::THCON_SEC_REG1_Pac_LF8_4b_exp[0], 1);
    const Codes e4m3 = packed(Float16, Lf8, 8, datums);
    for (size_t index = 0; index < datums.size(); ++index) {
        const double rounded = shortened(value_of(datums[index]), 10, std::round);
        ASSERT_EQ(value_of_code(late[index], 5, 10), shortened(value_of(datums[index]), 10, std::trunc));
        ASSERT_EQ(value_of_code(early[index], 5, 10), rounded);
        ASSERT_EQ(value_of_code(e5m2[index], 5, 2), shortened(rounded, 2, std::trunc));
        ASSERT_EQ(value_of_code(e4m3[index], 4, 3), shortened(rounded, 3, std::trunc));
    }
    EXPECT_THAT(findings, testing::IsEmpty());
}

TEST_P(PackDatums, ExponentsOutOfRangeSaturateVanishOrLoseTheLeadingOne) {
    EXPECT_THAT(packed(Float32, Float16, 16, {bits_of(0x1p17), bits_of(-NAN), bits_of(-0x1p-16), bits_of(0x1.8p-15)}),
                ElementsAre(0x7fff, 0xffff, 0x8000, 0x200));
    set(cfg::THCON_SEC_REG1_Pac_LF8_4b_exp[0], 1);
    EXPECT_THAT(packed(Float16, Lf8, 8, {0x6000, 0x9fff, 0x2200}, true), ElementsAre(0x7f, 0x80, 0x04));
    EXPECT_THAT(packed(Float16, Float32, 32, {0x8001, 0xfc01}, true), ElementsAre(0, bits_of(-65600)));
    set(cfg::PCK_DEST_RD_CTRL_Read_int8, 1);
    EXPECT_THAT(packed(Float16, Float32, 32, {0x8001}, true), ElementsAre(bits_of(-0x1p-136)));
}

TEST_P(PackDatums, BlocksRoundToSevenBitsAndThenTruncate) {
    const Codes floats = random_floats(-4, 9);
    Codes halves(1024);
    std::ranges::generate(halves, [&] { return random() % 0x2000 + 0x3000 + random() % 2 * 0x8000; });
    for (const auto& [out, bits] : {std::pair{Bfp8_b, 8}, {Bfp4_b, 4}, {Bfp2_b, 2}, {Bfp8, 8}, {Bfp4, 4}, {Bfp2, 2}}) {
        for (const bool from_fp16 : {false, true}) {
            const Codes codes = packed(from_fp16 ? Bfp8 : Float32, out, bits, from_fp16 ? halves : floats, from_fp16);
            const auto value_at = [&](size_t index) {
                return from_fp16 ? shortened(value_of_code(halves[index], 5, 10), 6, std::round)
                                 : shortened(value_of(floats[index]), 7, std::trunc);
            };
            for (size_t index = 0; index < codes.size(); ++index) {
                int power = -99;
                for (size_t other = index / 16 * 16; other < index / 16 * 16 + 16; ++other) {
                    power = std::max(power, std::ilogb(value_at(other)));
                }
                const long size =
                    std::min(std::lround(std::ldexp(std::abs(value_at(index)), 6 - power)), 127L) >> (8 - bits);
                ASSERT_EQ(codes[index], size + (size != 0 && value_at(index) < 0 ? 1 << (bits - 1) : 0));
                ASSERT_EQ(get<uint8_t>(kTile + index / 16, 1)[0], power + (name_of(out).ends_with("_b") ? 127 : 15));
            }
        }
    }
}

TEST_P(PackDatums, IntegersAreShiftedRoundedAndSaturated) {
    Codes datums(1024);
    std::ranges::generate(datums, [&] { return random() % 2 << 31 | random() >> (1 + random() % 31); });
    EXPECT_EQ(packed(Int32, Int32, 32, datums), datums);
    set(cfg::INT_DESCALE_Enable, 1);
    set(cfg::INT_DESCALE_Mode, 1);
    for (uint32_t first_shift = 0; first_shift < 32; first_shift += 4) {
        set(cfg::INT_DESCALE_VALUES_SEC_Value[0], first_shift * 0x01010101 + 0x03020100);
        for (const bool is_unsigned : {false, true}) {
            set(cfg::PCK_DEST_RD_CTRL_Read_unsigned, is_unsigned);
            const Codes codes = packed(Int8, Int8, 8, datums);
            for (size_t index = 0; index < codes.size(); ++index) {
                const long size = std::lround(datums[index] % 0x80000000 / std::exp2(first_shift + index / 256));
                const long sign = size != 0 && datums[index] >= 0x80000000 ? 128 : 0;
                ASSERT_EQ(codes[index], is_unsigned ? std::min(size, 255L) : std::min(size, 127L) + sign);
            }
        }
    }
    set(cfg::PCK_DEST_RD_CTRL_Read_int8, 1);
    EXPECT_THAT(packed(Int8, Int8, 8, {0x80001234, 0x1f4}), ElementsAre(0x34, 0xf4));
    set(cfg::PCK_DEST_RD_CTRL_Read_unsigned, 0);
    EXPECT_THAT(packed(Int8, Int8, 8, {0x80001234, 0x1f4}), ElementsAre(0xb4, 0x74));
}

TEST_P(PackDatums, ReluAndTheExponentThresholdCompareValues) {
    const Codes datums = random_floats(-3, 6);
    set(cfg::STACC_RELU_ReluThreshold, bits_of(1.5) >> 16);
    for (const uint32_t mode : {0, 1, 2, 3}) {
        set(cfg::STACC_RELU_ApplyRelu, mode);
        set(cfg::THCON_SEC_REG1_Exp_threshold_en[0], mode == 0);
        set(cfg::THCON_SEC_REG1_Exp_threshold[0], 126);
        const Codes codes = packed(Tf32, Float32, 32, datums);
        for (size_t index = 0; index < codes.size(); ++index) {
            const double x = shortened(value_of(datums[index]), 10, std::round);
            const double expected[] = {std::abs(x) < 0.5 ? 0 : x, std::max(x, 0.0), x > 1.5 ? x : 0,
                                       std::clamp(x, 0.0, 1.5)};
            ASSERT_EQ(value_of(codes[index]), expected[mode]);
        }
    }
}

TEST_P(PackDatums, ReluHasItsDocumentedQuirks) {
    set(cfg::STACC_RELU_ApplyRelu, 3);
    set(cfg::STACC_RELU_ReluThreshold, 0x3f80);
    EXPECT_THAT(packed(Float32, Float32, 32, {0x3f801fff, 0x3f802000}), ElementsAre(0x3f801fff, 0x3f800000));
    set(cfg::STACC_RELU_ReluThreshold, 0xbf80);
    EXPECT_THAT(packed(Float32, Float32, 32, {bits_of(1.9), bits_of(2), bits_of(-1)}),
                ElementsAre(bits_of(1.9), bits_of(-1), 0));
    set(cfg::STACC_RELU_ApplyRelu, 2);
    set(cfg::STACC_RELU_ReluThreshold, 0x3c01);
    const Codes equal = packed(Float16, Float16, 16, Codes(16, 0x3c01), true);
    EXPECT_THAT((Codes{equal[0], equal[7], equal[8]}), ElementsAre(0x3c01, 0x3c01, 0));
}

TEST_P(PackDatums, L1AddsFloatsAndRoundsToEven) {
    const Codes old = random_floats(-4, 12);
    const Codes terms = random_floats(-4, 12);
    const Codes wide = sums(Float32, old, terms);
    std::vector<uint16_t> old_halves(1024);
    std::ranges::transform(old, old_halves.begin(), [](uint32_t bits) { return bits >> 16; });
    const Codes brains = sums(Float16_b, old_halves, terms);
    Codes term_halves(1024);
    std::ranges::transform(terms, term_halves.begin(), [](uint32_t bits) { return bits >> 16; });
    const Codes halves = sums(Float16, old_halves, term_halves);
    for (size_t index = 0; index < old.size(); ++index) {
        ASSERT_EQ(value_of(wide[index]), value_of(old[index]) + value_of(terms[index]));
        for (const auto& [code, exponent, mantissa] : {std::tuple{brains[index], 8, 7}, {halves[index], 5, 10}}) {
            const double sum = value_of_code(old_halves[index], exponent, mantissa) +
                               value_of_code(term_halves[index], exponent, mantissa);
            ASSERT_EQ(value_of_code(code, exponent, mantissa), shortened(sum, mantissa, std::nearbyint));
        }
    }
}

TEST_P(PackDatums, L1AddersHaveTheirOwnSpecialCases) {
    EXPECT_THAT(sums<uint32_t>(Float32, {0x7f800000, 0x00c00000, 1}, {0xff800000, 0x80800000, 1}),
                ElementsAre(0x7fc00000, 0, 0));
    EXPECT_THAT(sums<uint16_t>(Float16_b, {0x7f80, 0xffc0, 0x7fc0, 0xff7f, 0x7f7f, 0xfe80},
                               {0xff800000, 0x7f7f0000, 0xff800000, 0x7f810000, 0x7f7f0000, 0x7e800000}),
                ElementsAre(0x7fc0, 0xff80, 0xff80, 0x7c40, 0x7f80, 0));
    EXPECT_THAT(
        sums<uint16_t>(Float16, {0x7800, 0x3c00, 0x0400, 0x0400, 0x7fff}, {0xf800, 0xbc00, 0x8401, 0x8600, 0x7fff}),
        ElementsAre(0x7fff, 0, 0xffff, 0x8000, 0x7fff));
    EXPECT_THAT(sums<uint32_t>(Int32, {5, 0x80000007, 0x7fffffff, 0xc0000000, 0x7fffffff},
                               {0x80000007, 7, 0x80000009, 0xc0000001, 0xffffffff}),
                ElementsAre(0x80000002, 0, 0x7fffffff, 0xffffffff, 0xffffffff));
    EXPECT_THAT(sums<uint8_t>(Int8, {5, 100, 0x7f}, {0x80000007, 100, 0x80000001}), ElementsAre(0x82, 0x7f, 0x7f));
    set(cfg::PCK_DEST_RD_CTRL_Read_unsigned, 1);
    EXPECT_THAT(sums<uint8_t>(Int8, {100, 200}, {100, 100}), ElementsAre(200, 255));
    EXPECT_THAT(findings, testing::IsEmpty());
    sums<uint16_t>(UInt16, {1}, {1});
    EXPECT_THAT(findings, ElementsAre(Rule::PackAccumulateFormat));
}

TEST_P(PackDatums, StochasticRoundingGoesUpInProportion) {
    set(cfg::ALU_ROUNDING_MODE_Gasket_srnd_en, 1);
    const Codes early = packed(Float16_b, Float16_b, 16, Codes(1024, 0x3f804000));
    EXPECT_NEAR(std::ranges::count(early, 0x3f81), 256, 50);
    EXPECT_THAT(early, testing::Each(testing::AnyOf(0x3f80, 0x3f81)));
    set(cfg::ALU_ROUNDING_MODE_Packer_srnd_en, 1);
    const Codes late = packed(Float32, Bfp8_b, 8, Codes(1024, 0x3fff0000));
    EXPECT_NEAR(std::ranges::count(late, 0), 512, 60);  // the carry is lost
    EXPECT_THAT(late, testing::Each(testing::AnyOf(0, 127)));
    EXPECT_THAT(findings, ElementsAre(Rule::PackStochastic, Rule::PackStochastic));
}

}  // namespace
}  // namespace tilesim::test
