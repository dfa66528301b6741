// FP16 and integer operands, on each vector target of the host.
#include <hwy/targets.h>

#include <functional>
#include <random>

#include "tests/models/math/matrix_bench.h"
#include "tests/models/math/reference_arithmetic.h"

namespace tilesim::test {
namespace {

using reference::Scaled;

class OtherStyles : public MatrixBench, public testing::WithParamInterface<int64_t> {
protected:
    void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

    static void for_each_datum(unsigned rows, const std::function<void(unsigned, unsigned)>& visit) {
        for (unsigned index = 0; index < rows * kColumns && !HasFailure(); ++index) {
            visit(index / kColumns, index % kColumns);
        }
    }
    int within(int limit) { return static_cast<int>(random() % (2 * limit + 1)) - limit; }
    void put_dst(unsigned row, unsigned column, uint32_t bits) {
        state.dst.rows[row][column] = high_cell(bits);
        state.dst.rows[row + 8][column] = bits & 0xffff;
    }

    // An FP16 datum as the bits of the float of its value, and back with the hardware's range.
    static uint32_t as_float(uint16_t fp16) { return fp16 % 0x8000 < 0x400 ? 0 : fp16_in_src(fp16) + (112 << 23); }
    static uint16_t as_fp16(double value) {
        const double magnitude = std::min(std::abs(value), 131008.0);
        return magnitude < 0x1p-14 ? 0 : fp16_bits(bits_of(std::copysign(magnitude, value)) - (112 << 23));
    }
    uint16_t random_fp16(int centre, int spread) {
        return (random() & 0x83ff) | (random() % 16 == 0 ? 0 : std::clamp(centre + within(spread), 0, 31)) << 10;
    }

    // A lane whose exponent falls out of FP16's range gives nothing to a 16-bit Dst.
    static uint16_t accumulate_fp16(std::vector<Scaled> lanes, uint16_t old_bits) {
        std::erase_if(lanes, [](const Scaled& lane) { return lane.scale < -14; });
        const Scaled old = reference::scaled(as_float(old_bits));
        const int unit = reference::largest_scale(lanes, old.scale) - 10;
        double sum = reference::ties_away(old.value, unit);
        for (const Scaled& lane : lanes) {
            sum += reference::ties_up(lane.value, unit);
        }
        return sum == 0 ? 0 : as_fp16(reference::ties_away(sum, std::ilogb(sum) - 10));
    }

    static uint32_t integer_in_src(int value) {
        return fp16_in_src((value < 0 ? 0x8000 : 0) + (value != 0 ? 0x4000 : 0) + std::abs(value));
    }
    static uint32_t integer_in_dst(int64_t value) {
        return (value < 0 ? 0x80000000 : 0) + std::min<int64_t>(std::abs(value), INT32_MAX);
    }

    std::mt19937 random{533};
    std::array<std::array<int, kColumns>, 16> in_a{}, in_b{}, in_dst{};
};
INSTANTIATE_TEST_SUITE_P(Target, OtherStyles, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& info) { return hwy::TargetName(info.param); });

// Kept difference: lane-sum-rounds-once. The sum is 8 - 2^-10, and Dst's last place is worth 16.
TEST_P(OtherStyles, ALaneSumJustUnderHalfAUnitAddsNothing) {
    constexpr uint16_t kOne = 0x3c00;
    constexpr uint16_t k16384 = 0x7400;
    a().tag = DataFormat::Float16;
    fill(a(), 0, 7, fp16_in_src(kOne));
    fill(a(), 7, 1, fp16_in_src(0x3bc0));  // 31/32
    fill(b(), 0, 2, fp16_in_src(kOne));
    put_datum(b().rows[0], 7, fp16_in_src(0x3c20));  // 33/32
    put_datum(b().rows[1], 7, fp16_in_src(0x3c30));  // 67/64, which takes the sum past the half
    state.dst.rows[0].fill(fp16_cell(k16384));
    state.dst.rows[1].fill(fp16_cell(k16384));
    issue(op::Mvmul{});
    EXPECT_EQ(state.dst.rows[0][0], fp16_cell(k16384));
    EXPECT_EQ(state.dst.rows[1][0], fp16_cell(k16384 + 1));
}

TEST_P(OtherStyles, Fp16ArithmeticMatchesTheReference) {
    a().tag = DataFormat::Float16;
    for (unsigned round = 0; round < 600; ++round) {
        const unsigned kind = round % 3;
        const bool is_wide = round / 3 % 2 != 0;
        const unsigned phase = kind == 2 ? 0 : random() % 4;
        const int centre = 16 + within(15);
        const int spread = 1 << random() % 5 >> 1;
        use_fp32(is_wide);
        set(cfg::FIDELITY_BASE_Phase, phase);
        for_each_datum(16, [&](unsigned row, unsigned column) {
            put_datum(a().rows[row], column, fp16_in_src(in_a[row][column] = random_fp16(centre, spread)));
            put_datum(b().rows[row], column,
                      fp16_in_src(in_b[row][column] = random_fp16(kind == 2 ? centre : 15, spread)));
        });
        for_each_datum(8, [&](unsigned row, unsigned column) {
            put_dst(row, column, as_float(in_dst[row][column] = random_fp16(centre, spread)));
            if (!is_wide) {
                state.dst.rows[row][column] = fp16_cell(in_dst[row][column]);
            }
        });
        const unsigned accumulate = kind == 2 ? random() % 2 : 1;
        kind == 0 ? issue(op::Mvmul{}) : kind == 1 ? issue(op::Elwmul{}) : issue(op::Elwadd{.accumulate = accumulate});
        for_each_datum(8, [&](unsigned row, unsigned column) {
            std::array<Scaled, 16> terms{};
            for (unsigned k = 0; k < 16 && kind == 0; ++k) {
                terms[k] = reference::product(as_float(in_a[k][column]), as_float(in_b[row][k]), phase);
            }
            if (kind == 1) {
                terms[0] = reference::product(as_float(in_a[row][column]), as_float(in_b[row][column]), phase);
            } else if (kind == 2) {
                terms = {reference::scaled(as_float(in_a[row][column])),
                         reference::scaled(as_float(in_b[row][column]))};
            }
            const std::vector lanes = {reference::lane(std::span(terms).first(8)),
                                       reference::lane(std::span(terms).last(8))};
            const uint16_t old = accumulate * in_dst[row][column];
            ASSERT_EQ(
                is_wide ? wide(row, column) : state.dst.rows[row][column],
                is_wide ? reference::accumulate(lanes, as_float(old), true) : fp16_cell(accumulate_fp16(lanes, old)))
                << "round " << round;
        });
    }
}

TEST_P(OtherStyles, Fp16MaximaKeepTheirValuesInEitherDst) {
    a().tag = DataFormat::Lf8;
    fill(b(), 0, 1, fp16_in_src(0x3c00));
    for (unsigned round = 0; round < 20; ++round) {
        use_fp32(round % 2 != 0);
        issue(kInvalidateAll);
        std::array<float, kColumns> best;
        best.fill(-1e9);
        for (int face = 0; face < 2; ++face) {
            for_each_datum(16, [&](unsigned row, unsigned column) {
                const uint16_t datum = random() % 0x7c00 + 0x400 + (column % 2 << 15);
                put_datum(a().rows[row], column, fp16_in_src(datum));
                best[column] = std::max(best[column], value_of(as_float(datum)));
            });
            issue(op::Gmpool{});
        }
        for_each_datum(1, [&](unsigned row, unsigned column) {
            ASSERT_EQ(round % 2 != 0 ? wide(row, column) : state.dst.rows[row][column],
                      round % 2 != 0 ? bits_of(best[column]) : fp16_cell(as_fp16(best[column])));
        });
    }
}

TEST_P(OtherStyles, IntegerArithmeticIsExactAndSaturates) {
    set(cfg::ALU_ACC_CTRL_INT8_math_enabled, 1);
    for (unsigned round = 0; round < 60; ++round) {
        const unsigned kind = round % 4;
        // The four phases must not pull a saturated sum back, so near the limit all products have one sign.
        const bool near_limit = round % 3 == 0;
        const int sign = round % 2 == 0 ? 1 : -1;
        for_each_datum(16, [&](unsigned row, unsigned column) {
            in_a[row][column] = near_limit ? sign * (255 - random() % 9) : within(kind < 2 ? 255 : 1023);
            in_b[row][column] = near_limit ? 1023 - random() % 9 : within(1023);
            in_dst[row][column] = near_limit ? sign * (INT32_MAX - random() % (1 << random() % 24)) : within(1 << 18);
            put_datum(a().rows[row], column, integer_in_src(in_a[row][column]));
            put_datum(b().rows[row], column, integer_in_src(in_b[row][column]));
        });
        for_each_datum(
            8, [&](unsigned row, unsigned column) { put_dst(row, column, integer_in_dst(in_dst[row][column])); });
        for (unsigned phase = 0; phase < 4 && kind < 2; ++phase) {
            set(cfg::FIDELITY_BASE_Phase, phase);
            kind == 0 ? issue(op::Mvmul{}) : issue(op::Elwmul{});
        }
        if (kind >= 2) {
            kind == 2 ? issue(op::Elwadd{.accumulate = 1}) : issue(op::Elwsub{.broadcast = 1});
        }
        for_each_datum(8, [&](unsigned row, unsigned column) {
            const int64_t old = in_dst[row][column];
            const int64_t left = in_a[row][column];
            std::array results = {old, old + left * in_b[row][column], old + left + in_b[row][column],
                                  left - in_b[row][0]};
            for (unsigned k = 0; k < 16; ++k) {
                results[0] += int64_t{in_b[row][k]} * in_a[k][column];
            }
            ASSERT_EQ(wide(row, column), integer_in_dst(results[kind])) << "round " << round;
        });
    }
    EXPECT_THAT(findings, IsEmpty());
}

TEST_P(OtherStyles, IntegerMaximaCompareNineteenBitsAndKeepThirteen) {
    set(cfg::ALU_ACC_CTRL_INT8_math_enabled, 1);
    fill(b(), 0, 1, integer_in_src(1));
    put_datum(b().rows[0], 5, 0);
    fill(a(), 0, 16, integer_in_src(-900));
    fill(a(), 3, 1, integer_in_src(-7));
    fill(a(), 5, 1, integer_in_src(100));
    issue(kInvalidateAll);
    issue(op::Gmpool{});
    EXPECT_EQ(wide(0, 15), integer_in_dst(-7));
    put_dst(0, 1, 0x42005);
    put_dst(0, 2, 0x80080002);
    issue(op::Gmpool{});
    EXPECT_EQ(wide(0, 1), 5U);
    EXPECT_EQ(wide(0, 2), integer_in_dst(-2));
}

}  // namespace
}  // namespace tilesim::test
