#include <gtest/gtest.h>

#include "tests/support/jobs/test_job.h"

namespace tilesim::testing {
namespace {

// Multiples of 4 up to 4 * `steps`, in an order that no face or row repeats.
Tiles multiples(int steps, bool is_signed) {
    Tiles values(2 * kTileSide * kTileSide);
    for (size_t index = 0; index < values.size(); ++index) {
        const auto size = static_cast<float>(index * index % 1009 % (steps + 1) * 4);
        values[index] = is_signed && index % 7 < 3 ? -size : size;
    }
    return values;
}

void expect_copies_to_keep_values(const std::string& chip, const std::string& byte_float, int byte_steps) {
    struct Case {
        std::string in;
        std::string out;
        bool wide_dst;
        int steps;
    };
    for (const auto& [in, out, wide_dst, steps] : {Case{"Float16", "Bfp8", false, 100},
                                                   {"Bfp4", byte_float, false, 7},
                                                   {byte_float, "Float16", true, byte_steps},
                                                   {"Lf8", "Float32", false, 7},
                                                   {"Bfp4_b", "Lf8", false, 7},
                                                   {"Bfp2_b", "Bfp2", true, 1},
                                                   {"UInt16", "UInt16", false, 1000},
                                                   {"UInt16", "UInt16", true, 1000},
                                                   {"Int8", "Int8", true, 31},
                                                   {"UInt8", "UInt8", true, 63},
                                                   {"Int32", "Int32", true, 1000}}) {
        const Tiles values = multiples(steps, !in.starts_with('U'));
        const Outcome outcome = run({.kernel = "tests/sim/cli/kernels/copy.cpp",
                                     .defines = {{"EXTRA", ""}},
                                     .runtime_args = {2},
                                     .wide_dst = wide_dst,
                                     .buffers = {{"in", {.cb = 0, .format = in, .input = values}},
                                                 {"out", {.cb = 16, .format = out, .output_tiles = 2}}},
                                     .chip = chip});
        ASSERT_EQ(outcome.exit_code, 0) << in << ": " << outcome.text;
        EXPECT_TRUE(outcome.outputs.at("out") == values) << in << " to " << out;
    }
}

TEST(Formats, ACopyKeepsValuesThatBothFormatsHold) { expect_copies_to_keep_values("blackhole", "Fp8_e4m3", 15); }

TEST(Formats, AndSoOnWormhole) { expect_copies_to_keep_values("wormhole", "Lf8", 7); }

}  // namespace
}  // namespace tilesim::testing
