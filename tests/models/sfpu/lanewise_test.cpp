#include <bit>
#include <cmath>

#include "models/sfpu/multiply_add.h"
#include "tests/models/sfpu/vector_bench.h"

namespace tilesim::test {

void VectorBench::expect_lanewise(uint32_t word, const LaneFunction& function, unsigned rounds) {
    for (unsigned round = 0; round < rounds; ++round) {
        extremes = round % 2 == 0;
        scramble();
        sfpu::Registers expected = lregs;
        const sfpu::Registers before = lregs;
        const LaneMask enabled = vector.enabled();
        run_word(word);
        idle(1);
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            if ((enabled >> lane & 1) != 0) {
                expected[0][lane] = function(before[0][lane], before[1][lane], before[2][lane]);
            }
            ASSERT_EQ(lregs[0][lane], expected[0][lane]) << std::hex << "word " << word << " on " << before[0][lane]
                                                         << ", " << before[1][lane] << ", " << before[2][lane];
        }
        ASSERT_TRUE(lregs == expected) << std::hex << word;
    }
}

namespace {

using u32 = uint32_t;
using Lanewise = OnEachTarget;

constexpr u32 kNan = 0x7fc00000;

double flushed(u32 bits) {
    const float value = value_of(bits);
    return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0, value) : value;
}

// Counts `value` in units of 2^exponent. What is lost makes the count odd, unless nothing is left.
double jammed(double value, int exponent) {
    const double units = std::ldexp(std::abs(value), -exponent);
    const auto whole = static_cast<int64_t>(units);
    const bool sticks = whole != 0 && static_cast<double>(whole) != units;
    return std::copysign(std::ldexp(static_cast<double>(whole | (sticks ? 1 : 0)), exponent), value);
}

// The multiply-add in doubles, which hold each step exactly: both terms are cut 26 bits below the larger exponent.
u32 reference_multiply_add(u32 a_bits, u32 b_bits, u32 c_bits) {
    const double a = flushed(a_bits);
    const double b = flushed(b_bits);
    const double c = flushed(c_bits);
    if (!std::isfinite(a * b + c)) {
        return std::isnan(a * b + c) ? kNan : bits_of(static_cast<float>(a * b + c));
    }
    const int product_exponent = a * b == 0 ? -1000 : std::ilogb(a) + std::ilogb(b);
    if (product_exponent > 127) {
        return bits_of(static_cast<float>(a * b));
    }
    if (product_exponent < -127) {
        return bits_of(static_cast<float>(std::copysign(0.0, a * b) + c));
    }
    const int unit = std::max(product_exponent, c == 0 ? -1000 : std::ilogb(c)) - 26;
    const double sum = jammed(a * b, unit) + jammed(c, unit);
    if (sum != 0 && std::ilogb(sum) < -126) {
        const bool all_ones = std::ldexp(std::abs(sum), 23 - std::ilogb(sum)) >= 0xffffff;
        return bits_of(static_cast<float>(std::copysign(all_ones ? 0x1p-126 : 0.0, sum)));
    }
    return bits_of(static_cast<float>(sum));
}

TEST_P(Lanewise, MultiplyAddRoundsAsTheNarrowAdderDoes) {
    unsigned unlike_ieee = 0;
    for (unsigned round = 0; round < 8000; ++round) {
        // Sums near overflow, near underflow and in between, often with cancellation.
        const int centre = std::array{127, 127, 2, 253, 76, 174, 127}[round % 7];
        const int spread = std::array{0, 2, 16}[round % 3];
        extremes = round % 2 == 0;
        lregs[0] = lanes_of([&](unsigned) { return special_word(127, spread); });
        lregs[1] = lanes_of([&](unsigned) { return special_word(centre, spread); });
        lregs[2] = lanes_of([&](unsigned lane) {
            const u32 opposite = bits_of(-value_of(lregs[0][lane]) * value_of(lregs[1][lane]));
            return below(4) == 0 ? opposite + below(9) - 4 : special_word(centre, spread);
        });
        run(op::Sfpmad{.va = 0, .vb = 1, .vc = 2, .vd = 3});
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            const auto [a, b, c] = std::array{lregs[0][lane], lregs[1][lane], lregs[2][lane]};
            ASSERT_EQ(lregs[3][lane], reference_multiply_add(a, b, c)) << std::hex << a << " " << b << " " << c;
            const u32 ieee = bits_of(std::fma(value_of(a), value_of(b), value_of(c)));
            unlike_ieee += std::isnormal(value_of(ieee)) && ieee != lregs[3][lane] ? 1 : 0;
        }
        ASSERT_EQ(sfpu::multiply_add(lregs[0][0], lregs[1][0], lregs[2][0]), lregs[3][0]);
    }
    EXPECT_GT(unlike_ieee, 1000);
}

TEST_P(Lanewise, TheFamilyOfMultiplyAdd) {
    const auto fma = reference_multiply_add;
    const u32 one = bits_of(1);
    for (u32 mode = 0; mode < 4; ++mode) {
        const u32 product_sign = mode % 2 * kSign;
        const u32 sign = mode / 2 * kSign;
        expect_lanewise(op::Sfpmad{0, 1, 2, 0, mode}.encode(),
                        [=](u32 a, u32 b, u32 c) { return fma(a ^ product_sign, b, c ^ sign); });
        expect_lanewise(op::Sfpadd{10, 1, 2, 0, mode}.encode(),
                        [=](u32, u32 b, u32 c) { return fma(one ^ product_sign, b, c ^ sign); });
        expect_lanewise(op::Sfpmul{0, 1, 9, 0, mode}.encode(),
                        [=](u32 a, u32 b, u32) { return fma(a ^ product_sign, b, sign); });
        expect_lanewise(op::Sfpaddi{0xbfc1, 0, mode}.encode(),
                        [=](u32 d, u32, u32) { return fma(0xbfc10000, one, d ^ sign); });
        expect_lanewise(op::Sfpmuli{0x3e91, 0, mode}.encode(),
                        [=](u32 d, u32, u32) { return fma(0x3e910000, d ^ sign, 0); });
    }
}

TEST_P(Lanewise, IndirectOperandsAndResults) {
    for (unsigned lreg = 0; lreg < 7; ++lreg) {
        lregs[lreg] = all(static_cast<float>(lreg + 2));
    }
    lregs[7] = lanes_of([](unsigned lane) { return 0x30 + std::array{1U, 4U, 10U, 11U}[lane % 4]; });
    run(op::Sfpmad{.vb = 2, .vc = 10, .vd = 0, .mode = 4});
    EXPECT_EQ(lregs[0], lanes_of([](unsigned lane) { return bits_of(std::array{13.F, 25.F, 5.F, -3.F}[lane % 4]); }));
    run(op::Sfpmuli{.immediate = 0x4000, .vd = 3, .mode = 8});
    EXPECT_EQ(lregs[1], lanes_of([](unsigned lane) { return bits_of(lane % 4 == 0 ? 10 : 3); }));
    EXPECT_EQ(lregs[4], lanes_of([](unsigned lane) { return bits_of(lane % 4 == 1 ? 10 : 6); }));
    EXPECT_EQ(lregs[3], all(5.0F));
    EXPECT_EQ(lregs[10], all(1.0F));
}

TEST_P(Lanewise, IntegersAndBits) {
    expect_lanewise(op::Sfpiadd{0, 1, 0, 0}.encode(), [](u32 d, u32 c, u32) { return c + d; });
    expect_lanewise(op::Sfpiadd{0, 1, 0, 2}.encode(), [](u32 d, u32 c, u32) { return c - d; });
    expect_lanewise(op::Sfpiadd{0x801, 1, 0, 3}.encode(), [](u32, u32 c, u32) { return c - 2047; });
    expect_lanewise(op::Sfpand{2, 1, 0, 0}.encode(), [](u32 d, u32 c, u32) { return d & c; });
    expect_lanewise(op::Sfpor{2, 1, 0, 1}.encode(), [](u32, u32 c, u32 b) { return b | c; });
    expect_lanewise(op::Sfpxor{0, 1, 0, 0}.encode(), [](u32 d, u32 c, u32) { return d ^ c; });
    expect_lanewise(op::Sfpnot{0, 1, 0, 0}.encode(), [](u32, u32 c, u32) { return ~c; });
    expect_lanewise(op::Sfpmov{0, 1, 0, 1}.encode(), [](u32, u32 c, u32) { return c ^ kSign; });
    expect_lanewise(op::Sfplz{0, 1, 0, 0}.encode(), [](u32, u32 c, u32) { return std::countl_zero(c); });
    expect_lanewise(op::Sfplz{0, 1, 0, 4}.encode(), [](u32, u32 c, u32) { return std::countl_zero(c % kSign); });
    const auto absolute = [](u32, u32 c, u32) { return static_cast<u32>(std::abs(int64_t{static_cast<int32_t>(c)})); };
    expect_lanewise(op::Sfpabs{0, 1, 0, 0}.encode(), absolute);
    expect_lanewise(op::Sfpcast{1, 0, 2}.encode(), absolute);
    expect_lanewise(op::Sfpcast{1, 0, 3}.encode(), [](u32, u32 c, u32) { return c > kSign ? -(c - kSign) : c; });
    const auto product = [](u32 a, u32 b) { return uint64_t{a % 0x800000} * (b % 0x800000); };
    expect_lanewise(op::Sfpmul24{1, 2, 9, 0, 0}.encode(), [=](u32, u32 a, u32 b) { return product(a, b) % 0x800000; });
    expect_lanewise(op::Sfpmul24{1, 2, 9, 0, 1}.encode(), [=](u32, u32 a, u32 b) { return product(a, b) / 0x800000; });

    const auto shifted = [](int64_t value, u32 amount) {
        return static_cast<u32>(amount < kSign ? value << amount % 32 : value >> -amount % 32);
    };
    expect_lanewise(op::Sfpshft{0, 1, 0, 0}.encode(), [=](u32 d, u32 c, u32) { return shifted(d, c); });
    expect_lanewise(op::Sfpshft{0, 1, 0, 2}.encode(),
                    [=](u32 d, u32 c, u32) { return shifted(static_cast<int32_t>(d), c); });
    expect_lanewise(op::Sfpshft{0xffb, 1, 0, 1}.encode(), [](u32 d, u32, u32) { return d / 32; });
    expect_lanewise(op::Sfpshft{35, 1, 0, 5}.encode(), [](u32, u32 c, u32) { return c * 8; });
    expect_lanewise(op::Sfpshft2{2, 1, 0, 5}.encode(), [=](u32, u32 c, u32 b) { return shifted(b, c); });
    expect_lanewise(op::Sfpshft2{0xff2, 0, 0, 6}.encode(), [](u32, u32, u32 b) { return b >> 14; });
    EXPECT_THAT(findings, IsEmpty());
}

TEST_P(Lanewise, AnIntegerProductPassesThroughTheFloatAdder) {
    lregs[1] = all(300U);
    lregs[2] = all(0x40800003U);  // the product's own exponent, so its mantissa is added with three guard bits
    run(op::Sfpmul24{.va = 1, .vb = 1, .vc = 2, .vd = 0});
    EXPECT_EQ(lregs[0], all(90024U));
    EXPECT_THAT(findings, ElementsAre(Rule::ReservedVectorMode));
}

TEST_P(Lanewise, FieldsAndImmediates) {
    const auto exponent = [](u32 x) { return x / 0x800000 % 256; };
    const auto with_exponent = [](u32 x, u32 e) { return (x & 0x807fffff) + e % 256 * 0x800000; };
    expect_lanewise(op::Sfpexexp{0, 1, 0, 0}.encode(), [=](u32, u32 c, u32) { return exponent(c) - 127; });
    expect_lanewise(op::Sfpexexp{0, 1, 0, 1}.encode(), [=](u32, u32 c, u32) { return exponent(c); });
    expect_lanewise(op::Sfpexman{0, 1, 0, 0}.encode(), [](u32, u32 c, u32) { return c % 0x800000 + 0x800000; });
    expect_lanewise(op::Sfpexman{0, 1, 0, 1}.encode(), [](u32, u32 c, u32) { return c % 0x800000; });
    expect_lanewise(op::Sfpsetexp{7, 1, 0, 0}.encode(), [=](u32 d, u32 c, u32) { return with_exponent(c, d); });
    expect_lanewise(op::Sfpsetexp{0xf85, 1, 0, 1}.encode(), [=](u32, u32 c, u32) { return with_exponent(c, 0x85); });
    expect_lanewise(op::Sfpsetexp{0, 1, 0, 2}.encode(),
                    [=](u32 d, u32 c, u32) { return with_exponent(c, exponent(d)); });
    expect_lanewise(op::Sfpsetman{0, 1, 0, 0}.encode(),
                    [](u32 d, u32 c, u32) { return c - c % 0x800000 + d % 0x800000; });
    expect_lanewise(op::Sfpsetman{0xabc, 1, 0, 1}.encode(),
                    [](u32, u32 c, u32) { return c - c % 0x800000 + 0x55e000; });
    expect_lanewise(op::Sfpsetsgn{0, 1, 0, 0}.encode(), [](u32 d, u32 c, u32) { return c % kSign + (d & kSign); });
    expect_lanewise(op::Sfpsetsgn{1, 1, 0, 1}.encode(), [](u32, u32 c, u32) { return c | kSign; });
    expect_lanewise(op::Sfpdivp2{9, 1, 0, 0}.encode(), [=](u32, u32 c, u32) { return with_exponent(c, 9); });
    expect_lanewise(op::Sfpdivp2{0x81, 1, 0, 1}.encode(),
                    [=](u32, u32 c, u32) { return exponent(c) == 255 ? c : with_exponent(c, exponent(c) + 0x81); });
    expect_lanewise(op::Sfpabs{0, 1, 0, 1}.encode(),
                    [](u32, u32 c, u32) { return std::isnan(value_of(c)) ? c : c % kSign; });

    for (const auto [mode, kept, value] : std::vector<std::array<u32, 3>>{{0, 0, 0xc1200000},
                                                                          {1, 0, bits_of(-2.5625)},
                                                                          {2, 0, 0xc120},
                                                                          {4, 0, 0xffffc120},
                                                                          {8, 0xffff, 0xc1200000},
                                                                          {10, 0xffff0000, 0xc120}}) {
        expect_lanewise(
            op::Sfploadi{0, mode, 0xc120}.encode(), [k = kept, v = value](u32 d, u32, u32) { return (d & k) + v; }, 4);
    }
    EXPECT_THAT(findings, IsEmpty());
    expect_lanewise(
        op::Sfploadi{0, 3, 1}.encode(), [](u32 d, u32, u32) { return d; }, 1);
    EXPECT_THAT(findings, ElementsAre(Rule::UndefinedVectorMode));
}

TEST_P(Lanewise, RoundingToNearestTakesTiesAwayFromZero) {
    for (const u32 mode : {0, 1}) {
        expect_lanewise(op::SfpStochRnd{.vc = 1, .mode = mode}.encode(), [=](u32, u32 c, u32) {
            const double x = flushed(c);
            if (x == 0 || !std::isfinite(x)) {
                return x == 0 ? 0 : c & 0xff800000;
            }
            const int scale = (mode == 0 ? 10 : 7) - std::ilogb(x);
            return bits_of(static_cast<float>(std::ldexp(std::round(std::ldexp(x, scale)), -scale)));
        });
    }
    const auto clamped = [](double magnitude, u32 limit, u32 source) {
        const auto whole = static_cast<u32>(std::fmin(std::round(magnitude), limit));
        return whole != 0 && (limit == 127 || limit == 32767) ? whole + (source & kSign) : whole;
    };
    for (const auto& choice : {std::pair{2U, 255U}, {3, 127}, {6, 65535}, {14, 65535}, {7, 32767}}) {
        expect_lanewise(op::SfpStochRnd{.vc = 1, .mode = choice.first}.encode(),
                        [=](u32, u32 c, u32) { return clamped(std::abs(value_of(c)), choice.second, c); });
    }
    expect_lanewise(op::SfpStochRnd{.vb = 2, .vc = 1, .mode = 4}.encode(), [=](u32, u32 c, u32 b) {
        return clamped(std::ldexp(c % kSign, -static_cast<int>(b % 32)), 255, c);
    });
    expect_lanewise(op::SfpStochRnd{.immediate = 24, .vc = 1, .mode = 13}.encode(),
                    [=](u32, u32 c, u32) { return clamped(std::ldexp(c % kSign, -24), 127, c); });
    expect_lanewise(op::Sfpcast{1, 0, 0}.encode(),
                    [](u32, u32 c, u32) { return bits_of(static_cast<float>(c % kSign)) + (c & kSign); });
}

TEST_P(Lanewise, RoundingTowardsZeroMissesForThreeDocumentedValues) {
    expect_lanewise(
        op::SfpStochRnd{.rounding = 2, .vc = 1, .mode = 6}.encode(),
        [](u32, u32 c, u32) {
            const float x = std::abs(value_of(c));
            const bool missed = x == 0.9999998807907F || x == 0.9999999403954F || x == 1.999999880791F;
            return static_cast<u32>(std::fmin(x, 65535)) + (missed ? 1 : 0);
        },
        400);
}

TEST_P(Lanewise, EstimatesStayWithinTheDocumentedBounds) {
    for (u32 first = 0x0080; first < 0x7e80; first += kLanes) {
        lregs[1] = lanes_of([&](unsigned lane) { return (first + lane) << 16 | below(2) * 0xffff | kSign; });
        run(op::Sfparecip{0, 1, 2, 0}, op::Sfparecip{0, 1, 3, 2});
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            const double x = value_of(lregs[1][lane]);
            ASSERT_NEAR(value_of(lregs[2][lane]) * x, 0.9999, 0.0055) << x;
            ASSERT_TRUE(x <= -2 || std::abs(-value_of(lregs[3][lane]) / std::exp(-x) - 1.0041) < 0.0119) << x;
        }
    }
    lregs[1] = {{bits_of(1), 1, 0x7e800000, bits_of(-4), 0x3c001234}};
    run(op::Sfparecip{0, 1, 2, 0}, op::Sfparecip{0, 1, 3, 2}, op::Sfparecip{1, 1, 4, 1});
    EXPECT_THAT(std::span(lregs[2].data(), 3), ElementsAre(bits_of(0.99609375), 0x7f800000, 0));
    EXPECT_THAT(std::span(lregs[3].data(), 5),
                ElementsAre(bits_of(2.703125), bits_of(1), bits_of(4), bits_of(-4), 0x3f811234));
    EXPECT_THAT(std::span(lregs[4].data(), 4), ElementsAre(bits_of(1), 1, 0x7e800000, bits_of(0.99609375 / 4)));
}

TEST_P(Lanewise, LookupsPickALineByMagnitude) {
    const auto byte = [](u32 x) {
        return x % 256 == 255 ? 0
                              : bits_of(std::ldexp(16 + x % 16, -4 - static_cast<int>(x / 16 % 8))) + (x / 128 << 31);
    };
    const auto half = [](u32 x) {
        const int exponent = static_cast<int>(x / 1024 % 32);
        return bits_of(exponent == 31 ? 0 : std::ldexp(1024 + x % 1024, exponent - 25)) + (x / 0x8000 << 31);
    };
    for (unsigned round = 0; round < 200; ++round) {
        scramble();
        vector.predicate.flags = sfpu::kAllLanes;
        lregs[3] = lanes_of([&](unsigned) { return below(2) == 0 ? bits_of(below(10) * 0.5F) : special_word(127, 2); });
        lregs[7] = all(7U);
        const sfpu::Registers before = lregs;
        const u32 table = std::array{0, 2, 3, 10, 16}[round % 5];  // the last stands for SFPLUT
        const u32 keep_sign = round % 2 * 4;
        run_word(table == 16 ? op::Sfplut{7, keep_sign}.encode() : op::Sfplutfp32{7, table + keep_sign}.encode());
        idle(1);
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            const u32 x = before[3][lane] % kSign;
            const std::array<float, 5> cuts = {0.5, 1, 1.5, 2, table == 3 ? 4.0F : 3.0F};
            const auto piece = std::ranges::count_if(cuts, [&](float cut) { return !(value_of(x) < cut); });
            const u32 first = before[piece / 2][lane];
            const u32 second = before[4 + piece / 2][lane];
            const auto [slope, intercept] =
                table == 0    ? std::pair{first, second}
                : table == 10 ? std::pair{half(first >> 16), half(first)}
                : table == 16 ? std::pair{byte(first >> 8), byte(first)}
                              : std::pair{half(first >> piece % 2 * 16), half(second >> piece % 2 * 16)};
            const u32 line = reference_multiply_add(slope, x, intercept);
            ASSERT_EQ(lregs[7][lane], keep_sign != 0 ? line % kSign + (before[3][lane] & kSign) : line) << table;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Targets, Lanewise, testing::ValuesIn(vector_targets()), target_name);

}  // namespace
}  // namespace tilesim::test
