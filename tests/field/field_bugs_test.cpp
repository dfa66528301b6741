// Each pair of jobs in examples/field-bugs, against the values in the report that docs/field-bugs.md cites.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "tests/support/jobs/test_job.h"

namespace tilesim::testing {
namespace {

Outcome run_case(const std::string& name, const std::string& job, const RunOptions& options = {}) {
    return run_job_file(source_path("examples/field-bugs/" + name + "/" + job + ".json"), options);
}

void expect_right(const std::string& name, const Tiles& right) {
    const Outcome outcome = run_case(name, "right");
    ASSERT_EQ(outcome.exit_code, 0) << outcome.text;
    EXPECT_EQ(outcome.outputs.at("out"), right);
}

void expect_pair(const std::string& name, const Tiles& silicon, const Tiles& right) {
    expect_right(name, right);
    const Outcome outcome = run_case(name, "wrong");
    ASSERT_EQ(outcome.exit_code, 1) << outcome.text;
    EXPECT_EQ(outcome.outputs.at("out"), silicon);
}

TEST(FieldBugs, ReduceBf16Scaler) { expect_pair("reduce-bf16-scaler", {4.96875}, {5}); }

// The report gives no values, but a later one says that the move of the low halves writes zeros.
TEST(FieldBugs, ReduceTf32Transpose) {
    expect_pair("reduce-tf32-transpose", Tiles(kTileValues, 0),
                make_tiles(1, [](size_t, size_t row, size_t) { return row; }));
}

TEST(FieldBugs, ReduceMaskRow16) {
    const auto sums_with = [](int in_row_16) {
        return make_tiles(1, [=](size_t, size_t row, size_t) { return row == 0 ? 33 : row == 16 ? in_row_16 : 0; });
    };
    expect_pair("reduce-mask-row16", sums_with(1), sums_with(0));
}

TEST(FieldBugs, ReduceOneFaceHang) {
    expect_right("reduce-one-face-hang", {45});
    const Outcome outcome = run_case("reduce-one-face-hang", "wrong");
    EXPECT_EQ(outcome.status, "hang");
    EXPECT_NE(outcome.text.find("GAPOOL"), std::string::npos) << outcome.text;
}

TEST(FieldBugs, Lreg11Clobber) {
    const auto rounded_by = [](double (*round)(double)) {
        return make_tiles(1, [=](size_t, size_t row, size_t column) {
            return round((static_cast<double>(row * kTileSide + column) - 511.5) / 8);
        });
    };
    expect_pair("lreg11-clobber", rounded_by(std::trunc), rounded_by(std::floor));
}

TEST(FieldBugs, TransposeZeroLowByte) {
    expect_pair("transpose-zero-low-byte", {25087, 0, 25089}, {25087, 25088, 25089});
}

TEST(FieldBugs, ZeroaccBankCross) {
    constexpr int kPrevious = 3, kProduct = 6;
    const auto with_last_faces = [](int multiplied, int bystander) {
        return make_tiles(2, [=](size_t tile, size_t row, size_t column) {
            if (row >= 16 && column >= 16) {
                return tile == 0 ? multiplied : bystander;
            }
            return tile == 0 ? kProduct : kPrevious;
        });
    };
    expect_pair("zeroacc-bank-cross", with_last_faces(kPrevious + kProduct, 0), with_last_faces(kProduct, kPrevious));
}

TEST(FieldBugs, CbCounterWrap) { expect_pair("cb-counter-wrap", Tiles(kTileValues, 2), Tiles(kTileValues, 1)); }

TEST(FieldBugs, L1AccLeak) { expect_pair("l1-acc-leak", Tiles(kTileValues, 1 + 6), Tiles(kTileValues, 1)); }

TEST(FieldBugs, PackYposLeak) { expect_pair("pack-ypos-leak", Tiles(kTileSide, 0), Tiles(kTileSide, 32)); }

TEST(FieldBugs, UnpackToDestLeak) {
    const Outcome right = run_case("unpack-to-dest-leak", "right");
    ASSERT_EQ(right.exit_code, 0) << right.text;
    const Outcome wrong = run_case("unpack-to-dest-leak", "wrong");
    ASSERT_EQ(wrong.exit_code, 1) << wrong.text;
    EXPECT_EQ(wrong.outputs.at("moved"), Tiles(kTileValues, 7)) << "the kernel at fault is itself right";
    EXPECT_NE(wrong.outputs.at("out"), right.outputs.at("out"));
}

// PyTorch's normal bfloat16 values come from 8-bit fractions by the Box-Muller method, and so stay below 3.33.
Tiles normal_bf16_values(size_t tiles, uint32_t seed) {
    std::mt19937 random(seed);
    const auto next_fraction = [&] { return static_cast<double>(random() % 256 + 1) / 256; };
    return make_tiles(tiles, [&](size_t, size_t, size_t) {
        const double fraction = next_fraction();
        const double angle = 2 * std::numbers::pi * next_fraction();
        int exponent = 0;
        const double mantissa = std::frexp(std::sqrt(-2 * std::log(fraction)) * std::cos(angle), &exponent);
        return std::ldexp(std::round(mantissa * 256), exponent - 8);
    });
}

// The report's own values are not known, so the means can agree only as those of two samples do.
void expect_bfp8_errors(const std::string& job, int exit_code, double reported_mean, double reported_largest) {
    EXPECT_EQ(run_case("bfp8-double-round", job).exit_code, exit_code);
    const Tiles input = normal_bf16_values(64, 1);
    RunOptions options;
    options.overrides = {"compute.runtime_args=64"};
    options.tensors = {{"buffers.x.input", input}, {"buffers.out.expect", input}};
    const Tiles output = run_case("bfp8-double-round", job, options).outputs.at("out");
    double total = 0;
    double largest = 0;
    for (size_t index = 0; index < input.size(); ++index) {
        const double error = std::abs(output.at(index) - input[index]);
        total += error;
        largest = std::max(largest, error);
    }
    EXPECT_NEAR(total / static_cast<double>(input.size()), reported_mean, 0.02 * reported_mean);
    EXPECT_NEAR(largest, reported_largest, 1e-5);
}

TEST(FieldBugs, Bfp8DoubleRound) {
    expect_bfp8_errors("wrong", 1, 6.901e-3, 2.344e-2);
    expect_bfp8_errors("right", 0, 5.840e-3, 1.563e-2);
}

}  // namespace
}  // namespace tilesim::testing
