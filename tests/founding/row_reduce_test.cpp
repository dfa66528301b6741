// The founding job and its variations. Cards gave zeros for the job as it stands, and right answers with bf16
// buffers, with FULL_FP32 off, and in the other directions. The two mixed-format rows are predictions.
// On Wormhole it is right, unless SrcA's format stays Tf32.
#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>
#include <numeric>

#include "tests/support/jobs/test_job.h"

namespace tilesim::testing {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

constexpr const char* kJob = "examples/row-reduce/job.json";
constexpr const char* kManyTilesKernel = "tests/founding/kernels/many_tiles.cpp";
constexpr const char* kFixed = "compute.defines.LLK_FIXED_ROW_REDUCE=1";
constexpr const char* kWormhole = "chip=wormhole";
constexpr const char* kKeepsFormat = "compute.defines.LLK_REDUCE_KEEPS_FORMAT=1";

enum Result : uint8_t { Zeros, Right };

struct Variation {
    std::string name;
    Result result;
    std::vector<std::string> overrides;
    std::string pool = "MAX";
    std::string dim = "ROW";
    std::string data_format = "Float32";
    size_t slots = 4;

    friend std::ostream& operator<<(std::ostream& stream, const Variation& self) { return stream << self.name; }
};

std::vector<Variation> variations() {
    const std::string bf16_scaler = "buffers.scaler.format=Float16_b";
    const std::vector<std::string> bf16_rest{bf16_scaler, "buffers.reduced.format=Float16_b",
                                             "buffers.out.format=Float16_b"};
    return {
        {"Unchanged", Zeros, {}},
        {"Sum", Zeros, {}, "SUM"},
        {"UninitWithoutFp32", Zeros, {"compute.defines.UNINIT_FULL_FP32=false"}},
        {.name = "FullDstSync", .result = Zeros, .overrides = {"compute.dst_full_sync_en=true"}, .slots = 8},
        {"TensorsInL1", Zeros, {"buffers.x.memory=l1", "buffers.scaler.memory=l1", "buffers.out.memory=l1"}},
        {"AllBf16", Right, bf16_rest, "MAX", "ROW", "Float16_b"},
        {"WithoutFullFp32", Right, {"compute.defines.FULL_FP32=false"}},
        {"Columns", Right, {"compute.defines.SPREAD=ROW"}, "MAX", "COL"},
        {"Scalar", Right, {"compute.defines.SPREAD=SCALAR"}, "MAX", "SCALAR"},
        {"Bf16DataFloat32Scaler", Zeros, {}, "MAX", "ROW", "Float16_b"},
        {"Float32DataBf16Scaler", Right, {bf16_scaler}},
        {"FixSwitchedOff", Zeros, {"compute.defines.LLK_FIXED_ROW_REDUCE=false"}},
        {"Fixed", Right, {kFixed}},
        {"FixedSum", Right, {kFixed}, "SUM"},
        {"Wormhole", Right, {kWormhole}},
        {"WormholeKeepingTf32", Zeros, {kWormhole, kKeepsFormat}},
        {"WormholeKeepingTf32WithBf16Scaler", Zeros, {kWormhole, kKeepsFormat, bf16_scaler}},
        {"WormholeKeepingBf16", Right, {kWormhole, kKeepsFormat}, "MAX", "ROW", "Float16_b"},
    };
}

// Folds each `depth` tiles along the variation's direction, and spreads the results back over a tile.
Tiles reduced_and_spread(const Variation& variation, const Tiles& input, size_t depth) {
    const auto target = [&](size_t row, size_t column) {
        return variation.dim == "ROW" ? row : variation.dim == "COL" ? column : 0;
    };
    std::map<std::pair<size_t, size_t>, std::vector<double>> groups;
    for (size_t index = 0; index < input.size(); ++index) {
        const size_t result = index / kTileValues / depth;
        groups[{result, target(index / kTileSide % kTileSide, index % kTileSide)}].push_back(input[index]);
    }
    return make_tiles(input.size() / kTileValues / depth, [&](size_t tile, size_t row, size_t column) {
        const std::vector<double>& group = groups.at({tile, target(row, column)});
        return variation.pool == "MAX" ? std::ranges::max(group) : std::accumulate(group.begin(), group.end(), 0.0);
    });
}

unsigned line_of_reduce_tile(const std::string& kernel) {
    std::ifstream file(source_path(kernel));
    unsigned number = 1;
    for (std::string line; std::getline(file, line) && line.find("reduce_tile<") == std::string::npos;) {
        ++number;
    }
    return number;
}

void expect_the_erratum(const Outcome& outcome, const std::string& kernel) {
    EXPECT_EQ(outcome.exit_code, 1) << outcome.text;
    EXPECT_EQ(outcome.status, "fail");
    EXPECT_FALSE(outcome.errors.empty());
    for (const SeenFinding& error : outcome.errors) {
        EXPECT_EQ(error.rule, "TEN-4245");
        EXPECT_THAT(error.instruction, HasSubstr("MOVB2D"));
        EXPECT_THAT(error.instruction, HasSubstr("low_half=1"));
        EXPECT_THAT(error.file, EndsWith(kernel.substr(kernel.rfind('/') + 1)));
        EXPECT_EQ(error.line, line_of_reduce_tile(kernel));
    }
}

class RowReduce : public ::testing::TestWithParam<Variation> {
protected:
    static void check(RunOptions options, const Tiles& right, const std::string& kernel) {
        const Variation& variation = GetParam();
        options.overrides.insert(options.overrides.end(), variation.overrides.begin(), variation.overrides.end());
        if (variation.name != "Unchanged" || !options.overrides.empty()) {
            options.overrides.push_back("compute.defines.POOL=" + variation.pool);
            options.overrides.push_back("compute.defines.DIM=REDUCE_" + variation.dim);
            options.overrides.push_back("buffers.x.format=" + variation.data_format);
            options.tensors["buffers.out.expect"] = right;
        }
        Outcome outcome = run_job_file(source_path(kJob), options);
        if (variation.result == Zeros) {
            expect_the_erratum(outcome, kernel);
        } else {
            EXPECT_EQ(outcome.exit_code, 0) << outcome.text;
            EXPECT_TRUE(outcome.errors.empty());
        }
        EXPECT_EQ(differences(outcome.outputs["out"], variation.result == Zeros ? Tiles(right.size()) : right), "");
    }
};

TEST_P(RowReduce, Ramp) {
    const Tiles ramp = make_tiles(1, [](size_t, size_t row, size_t) { return row; });
    check({}, reduced_and_spread(GetParam(), ramp, 1), "examples/row-reduce/kernel.cpp");
}

// The broadcast passes results through a Src register, so they are chosen to fit one: sums are of small integers.
// The last tiles are negative, which a maximum must not confuse with an empty Dst.
TEST_P(RowReduce, RandomTilesInEverySlot) {
    constexpr size_t kResults = 12, kDepth = 3;
    const Variation& variation = GetParam();
    // With its format switch, Wormhole pools Float32 data as bf16.
    const bool keeps_tf32 = variation.data_format == "Float32" && variation.name != "Wormhole";
    Tiles input = variation.pool == "SUM" ? random_integers(kResults * kDepth, 20, 7)
                                          : random_fractions(kResults * kDepth, keeps_tf32 ? "Tf32" : "Float16_b", 7);
    std::for_each(input.end() - kDepth * kTileValues, input.end(), [](float& value) { value = -std::abs(value); });
    const auto text = [](size_t number) { return std::to_string(number); };
    check({.overrides = {"compute.source=" + source_path(kManyTilesKernel),
                         "compute.runtime_args=[" + text(kResults) + "," + text(kDepth) + "," + text(variation.slots) +
                             "]",
                         "buffers.out.shape=[" + text(kResults * kTileSide) + ",32]"},
           .tensors = {{"buffers.x.input", input}}},
          reduced_and_spread(variation, input, kDepth), kManyTilesKernel);
}

INSTANTIATE_TEST_SUITE_P(, RowReduce, ::testing::ValuesIn(variations()), ::testing::PrintToStringParamName());

}  // namespace
}  // namespace tilesim::testing
