// Row sums that are packed straight from the reduce, with no broadcast to narrow them.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/jobs/test_job.h"

namespace tilesim::testing {
namespace {

constexpr uint32_t kSlots = 4, kRounds = 2, kDepth = 2, kResults = kSlots * kRounds, kPages = kSlots * kDepth;

// bf16 values in [1, 2), and in every second tile 2^11 times smaller. A row of both has a sum of 24 bits.
Tiles wide_ranging_input() {
    const Tiles mantissas = random_integers(kResults * kDepth, 63, 3);
    return make_tiles(kResults * kDepth, [&](size_t tile, size_t row, size_t column) {
        return std::ldexp(192 + at(mantissas, tile, row, column), tile % 2 == 0 ? -7 : -18);
    });
}

struct Sum {
    std::string data_format;
    std::string scaler_format;
    bool fixed = true;
    float scaler = 1;
};

void expect_exact(const Sum& kind, const Tiles& input = wide_ranging_input()) {
    const Tiles sums = make_tiles(kResults, [&](size_t tile, size_t row, size_t column) {
        double sum = 0;
        for (size_t term = 0; column == 0 && term < kDepth * kTileSide; ++term) {
            sum += at(input, tile * kDepth + term / kTileSide, row, term % kTileSide);
        }
        return sum * kind.scaler;
    });

    TestJob job{
        .kernel = "tests/llk/kernels/operation.cpp",
        .defines = {{"SETUP", "compute_kernel_hw_startup(a, b, out); reduce_init<SUM, REDUCE_ROW, true>(a, b, out)"},
                    {"STEP", "reduce_tile<SUM, REDUCE_ROW, true>(a, b, in, in, slot)"},
                    {"FINISH", "reduce_uninit<true>(a)"}},
        .compile_args = {kSlots},
        .runtime_args = {kRounds, kDepth},
        .wide_dst = true,
        .buffers = {{"a", {.format = kind.data_format, .pages = kPages, .input = input}},
                    {"b", {1, kind.scaler_format, kPages, Tiles(input.size(), kind.scaler)}},
                    {"out", {.cb = 16, .format = "Float32", .pages = kSlots, .output_tiles = kResults}}}};
    if (kind.fixed) {
        job.defines["LLK_FIXED_ROW_REDUCE"] = "1";
    }
    Outcome outcome = run(job);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.text;
    EXPECT_EQ(differences(outcome.outputs["out"], sums), "");
}

TEST(RowSums, FixedSequenceKeepsAll32Bits) {
    expect_exact({"Float32", "Float32"});
    expect_exact({"Float16_b", "Float32"});
    expect_exact({"Float32", "Float16_b"});
    expect_exact({.data_format = "Float32", .scaler_format = "Float32", .scaler = 1.0F / 64});
}

TEST(RowSums, FixedSequenceUsesEveryTf32BitWithEitherScaler) {
    const Tiles mantissas = random_integers(kResults * kDepth, 511, 5);
    const Tiles input = make_tiles(kResults * kDepth, [&](size_t tile, size_t row, size_t column) {
        return std::ldexp(1536 + at(mantissas, tile, row, column), -10);
    });
    expect_exact({"Float32", "Float32"}, input);
    expect_exact({"Float32", "Float16_b"}, input);
}

TEST(RowSums, ShippedSequenceKeepsAll32BitsWithABf16Scaler) {
    expect_exact({.data_format = "Float16_b", .scaler_format = "Float16_b", .fixed = false});
}

}  // namespace
}  // namespace tilesim::testing
