// Scalar sums over two tiles in a 32-bit Dst. By the ISA documentation, the vendor's sequence clears its scratch row
// in slot 0 only. The peer takes the row's width from the configuration, as Wormhole does, and is no guide here.
#include <gmock/gmock.h>

#include "tests/llk/cases/cases.h"

namespace tilesim::testing {
namespace {

using ::testing::Contains;
using ::testing::IsEmpty;

Case two_tile_sum() {
    Case test = first_case_of("reduce_SUM_SCALAR", true);
    test.operation.depth = 2;
    return test;
}

TEST(ScalarSum, ShippedSequenceCountsTheFirstTileTwiceBeyondSlotZero) {
    const Case test = two_tile_sum();
    const TestJob job = test.job(Inputs::Integers);
    TestJob as_counted = job;
    as_counted.buffers["a"].input =
        make_tiles(job.buffers.at("a").input.size() / kTileValues, [&](size_t tile, size_t row, size_t column) {
            const bool twice = tile % 2 == 0 && tile / 2 % job.compile_args[0] != 0;
            return at(job.buffers.at("a").input, tile, row, column) * (twice ? 2 : 1);
        });
    Outcome outcome = run(job);
    EXPECT_EQ(differences(outcome.outputs["out"], test.expected(as_counted)), "");
    EXPECT_THAT(outcome.warnings, Contains("zeroacc-misses-row"));
}

TEST(ScalarSum, ShippedSequenceIsRightOnWormhole) {
    Case test = two_tile_sum();
    test.chip = "wormhole";
    const TestJob job = test.job(Inputs::Integers);
    Outcome outcome = run(job);
    EXPECT_EQ(differences(outcome.outputs["out"], test.expected(job)), "");
    EXPECT_THAT(outcome.warnings, ::testing::ElementsAre("zeroacc-clears-second-row"));
}

TEST(ScalarSum, FixedSequenceIsRightInEverySlot) {
    const Case test = two_tile_sum();
    TestJob job = test.job(Inputs::Integers);
    job.defines["LLK_FIXED_SCALAR_REDUCE"] = "1";
    Outcome outcome = run(job);
    EXPECT_EQ(differences(outcome.outputs["out"], test.expected(job)), "");
    EXPECT_THAT(outcome.warnings, IsEmpty());
}

}  // namespace
}  // namespace tilesim::testing
