#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>

#include "tests/llk/cases/cases.h"

namespace tilesim::testing {
namespace {

using ::testing::HasSubstr;

std::map<std::string, std::string> peer_results(const std::string& chip) {
    std::map<std::string, std::string> results;
    std::ifstream file(source_path("tests/llk/peer_results/" + chip + ".txt"));
    for (std::string name, result; file >> name >> result;) {
        results[name] = result;
    }
    return results;
}

Tiles checked_output(const TestJob& job) {
    Outcome outcome = run(job);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.text;
    return outcome.outputs["out"];
}

struct NamedCase : Case {
    friend std::ostream& operator<<(std::ostream& stream, const NamedCase& test) {
        return stream << test.name() << '_' << test.chip;
    }
};

std::vector<NamedCase> named_cases() {
    std::vector<NamedCase> all;
    for (const Case& test : cases(std::getenv("TILESIM_ALL_CASES") != nullptr)) {
        all.push_back({test});
    }
    return all;
}

using Api = ::testing::TestWithParam<NamedCase>;

TEST_P(Api, AgreesWithCalculationAndPeer) {
    const Case& test = GetParam();
    const TestJob integers = test.job(Inputs::Integers);
    EXPECT_EQ(differences(checked_output(integers), test.expected(integers)), "");

    const TestJob fractions = test.job(Inputs::Fractions);
    const Tiles output = checked_output(fractions);
    EXPECT_EQ(differences(output, test.expected(fractions), test.tolerance()), "");

    auto recorded = peer_results(test.chip);
    ASSERT_EQ(recorded["version"], "1");
    if (recorded[test.name()] != "refused" && !test.peer_keeps_more_bits()) {
        EXPECT_EQ(digest(output), recorded[test.name()]) << "docs/compute-api.md says how to record the peer's results";
    }
}

INSTANTIATE_TEST_SUITE_P(, Api, ::testing::ValuesIn(named_cases()), ::testing::PrintToStringParamName());

TestJob job_for(const std::string& operation, bool wide_dst = false) {
    return first_case_of(operation, wide_dst).job(Inputs::Integers);
}

void expect_compile_error(const TestJob& job, const std::string& message) {
    const Outcome outcome = run(job);
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.text, HasSubstr(message));
}

TEST(Misuse, FullFp32ReduceNeedsWideDst) {
    TestJob job = job_for("reduce_SUM_COL_fp32", true);
    job.wide_dst = false;
    expect_compile_error(job, "enforce_fp32_accumulation needs fp32_dest_acc_en");
}

TEST(Misuse, UnpackToDestNeedsWideDst) {
    TestJob job = job_for("copy");
    job.buffers["a"].format = "Float32";
    job.buffers["a"].unpack_to_dest = true;
    expect_compile_error(job, "unpack_to_dest on a Float32 buffer needs fp32_dest_acc_en");
}

TEST(Misuse, WormholeHasNoE4m3) {
    TestJob job = job_for("copy");
    job.chip = "wormhole";
    job.buffers["out"].format = "Fp8_e4m3";
    expect_compile_error(job, "this chip has no Fp8_e4m3");
}

TEST(Misuse, CompileArgumentMustExist) {
    TestJob job = job_for("copy");
    job.compile_args.clear();
    expect_compile_error(job, "compile_args has no entry at this index");
}

TEST(BelowTheApi, InstructionMacrosReachTheMathThread) {
    TestJob job = job_for("copy");
    job.defines["STEP"] +=
        "; MATH(TTI_ZEROACC(p_zeroacc::CLR_SPECIFIC, 0, 0, ADDR_MOD_7, 1))"
        "; MATH((TT_ZEROACC(p_zeroacc::CLR_SPECIFIC, 0, 0, ADDR_MOD_7, 16 + slot)))";
    const Tiles& input = job.buffers["a"].input;
    const Tiles expected = make_tiles(input.size() / kTileValues, [&](size_t tile, size_t row, size_t column) {
        const size_t slot = tile % job.compile_args[0];
        return row == (column < 16 ? 1 : slot) ? 0 : at(input, tile, row, column);
    });
    EXPECT_EQ(differences(checked_output(job), expected), "");
}

TEST(BelowTheApi, IncludeDirsReplaceALayerHeader) {
    TestJob job = job_for("reduce_MAX_ROW");
    job.include_dirs = {"tests/llk/kernels/no_masks"};
    const Tiles output = checked_output(job);
    // Unmasked, row 0 still holds the pooled row, which is column 0 lying down.
    for (size_t index = 0; index < 16; ++index) {
        EXPECT_EQ(at(output, 0, 0, index), at(output, 0, index, 0));
        EXPECT_GT(at(output, 0, 0, index), 0);
    }
}

}  // namespace
}  // namespace tilesim::testing
