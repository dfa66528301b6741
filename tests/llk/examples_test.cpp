#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/jobs/test_job.h"

namespace tilesim::testing {
namespace {

struct OnEachChip : ::testing::TestWithParam<std::string> {
    static Outcome run_example(const std::string& name, RunOptions options = {}) {
        options.overrides.push_back("chip=" + GetParam());
        return run_job_file(source_path("examples/" + name + "/job.json"), options);
    }
};

INSTANTIATE_TEST_SUITE_P(Examples, OnEachChip, ::testing::Values("blackhole", "wormhole"),
                         [](const auto& info) { return info.param; });

// Each job names the tensor that NumPy calculated for it.
TEST_P(OnEachChip, MeetTheirExpectations) {
    for (const std::string name : {"copy", "add", "reduce", "matmul", "exp", "tilize", "untilize"}) {
        const Outcome outcome = run_example(name);
        EXPECT_EQ(outcome.exit_code, 0) << outcome.text;
        EXPECT_EQ(outcome.status, "pass") << name;
    }
}

TEST_P(OnEachChip, ExpKeepsFiveDigitsAndSaturates) {
    Tiles x = random_fractions(4, "Float32", 1);
    for (float& value : x) {
        value *= 86;
    }
    x[0] = -1000;
    x[1] = 1000;
    RunOptions options;
    options.overrides = {"compute.fp32_dest_acc_en=true", "buffers.*.format=Float32", "buffers.a.unpack_to_dest=true",
                         "buffers.out.expect=null", "buffers.out.rtol=null"};
    options.tensors["buffers.a.input"] = x;
    const Outcome outcome = run_example("exp", options);
    ASSERT_EQ(outcome.exit_code, 0) << outcome.text;
    const Tiles& result = outcome.outputs.at("out");
    EXPECT_EQ(result[0], 0);
    EXPECT_EQ(result[1], INFINITY);
    for (size_t index = 2; index < x.size(); ++index) {
        ASSERT_NEAR(result[index] / std::exp(double{x[index]}), 1, 1e-5) << x[index];
    }
}

TEST_P(OnEachChip, ExpTakesFloat16) {
    RunOptions options;
    options.overrides = {"buffers.*.format=Float16", "buffers.out.rtol=0.01"};
    const Outcome outcome = run_example("exp", options);
    EXPECT_EQ(outcome.status, "pass") << outcome.text;
}

TEST_P(OnEachChip, TilizeAndUntilizeWorkInEveryDstMode) {
    for (const std::string name : {"tilize", "untilize"}) {
        for (const std::string mode : {"fp32_dest_acc_en", "dst_full_sync_en"}) {
            RunOptions options;
            options.overrides = {"compute." + mode + "=true", "buffers.*.format=Float32"};
            const Outcome outcome = run_example(name, options);
            EXPECT_EQ(outcome.status, "pass") << name << ' ' << mode << '\n' << outcome.text;
        }
    }
}

TEST(Examples, TilizeHaltsOnBytes) {
    RunOptions options;
    options.overrides = {"buffers.*.format=Lf8"};
    const Outcome outcome = run_job_file(source_path("examples/tilize/job.json"), options);
    EXPECT_NE(outcome.text.find("core-halted"), std::string::npos) << outcome.text;
}

TEST_P(OnEachChip, FloorRoundsDown) {
    RunOptions options;
    options.overrides = {"chip=" + GetParam()};
    const Outcome outcome = run_job_file(source_path("examples/field-bugs/lreg11-clobber/right.json"), options);
    EXPECT_EQ(outcome.status, "pass") << outcome.text;
}

TEST_P(OnEachChip, OlderNamesCopyFromTwoFormats) {
    TestJob job;
    job.chip = GetParam();
    job.kernel = "tests/llk/kernels/older_names.cpp";
    Tiles both = random_integers(1, 100, 1);
    const Tiles second = random_integers(1, 100, 2);
    job.buffers["first"].input = both;
    job.buffers["second"] = {.cb = 1, .format = "Float32", .input = second};
    job.buffers["out"] = {.cb = 16, .input = {}, .output_tiles = 2};
    const Outcome outcome = run(job);
    ASSERT_EQ(outcome.exit_code, 0) << outcome.text;
    both.insert(both.end(), second.begin(), second.end());
    EXPECT_EQ(differences(outcome.outputs.at("out"), both), "");
}

}  // namespace
}  // namespace tilesim::testing
