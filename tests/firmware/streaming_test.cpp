#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "firmware/circular_buffer.h"
#include "tests/support/jobs/test_job.h"

namespace tilesim::testing {
namespace {

constexpr uint32_t kNowhere = 32;

struct Move {
    uint32_t from;
    uint32_t to;
    uint32_t batches;
    uint32_t tiles = 1;
};

TestJob script(const std::vector<Move>& moves) {
    TestJob job{.kernel = "tests/firmware/kernels/scripted.cpp", .runtime_args = {static_cast<uint32_t>(moves.size())}};
    for (const Move& move : moves) {
        job.runtime_args.insert(job.runtime_args.end(), {move.from, move.to, move.batches, move.tiles});
    }
    return job;
}

Tiles data(size_t tiles, uint32_t seed) { return random_fractions(tiles, "Float16_b", seed); }

void expect_copied(const TestJob& job) {
    Outcome outcome = run(job);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.text;
    EXPECT_EQ(differences(outcome.outputs["out"], job.buffers.at("in").input), "");
}

TEST(Streaming, BuffersOfAnySizeWrapAround) {
    for (const auto& [pages, batch] : {std::pair{1U, 1U}, {3, 1}, {6, 3}, {20, 5}, {100, 60}}) {
        TestJob job = script({{0, 16, 60 / batch, batch}});
        job.buffers = {{"in", {.pages = pages, .input = data(60, pages), .in_l1 = pages == 3}},
                       {"out", {.cb = 16, .pages = pages, .output_tiles = 60, .in_l1 = pages == 6}}};
        expect_copied(job);
        job.chip = "wormhole";
        expect_copied(job);
    }
}

TEST(Streaming, NoOrderOfUseDeadlocks) {
    constexpr uint32_t kPairs = 16, kTiles = 5;
    std::vector<Move> moves;
    for (uint32_t step = 0; step < kPairs; ++step) {
        const uint32_t cb = (step * 7 + 15) % kPairs;
        moves.push_back({cb, kPairs + cb, kTiles});
    }
    TestJob job = script(moves);
    for (uint32_t cb = 0; cb < kPairs; ++cb) {
        job.buffers["in" + std::to_string(cb)] = {.cb = cb, .input = data(kTiles, cb)};
        job.buffers["out" + std::to_string(cb)] = {.cb = kPairs + cb, .output_tiles = kTiles};
    }
    Outcome outcome = run(job);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.text;
    for (uint32_t cb = 0; cb < kPairs; ++cb) {
        EXPECT_EQ(differences(outcome.outputs["out" + std::to_string(cb)], data(kTiles, cb)), "") << cb;
    }
}

TEST(Streaming, UnusedInputDoesNotHoldTheJobUp) {
    TestJob job = script({{0, 16, 3}});
    job.buffers = {{"in", {.input = data(3, 1)}},
                   {"unused", {.cb = 1, .input = data(9, 2)}},
                   {"out", {.cb = 16, .output_tiles = 3}}};
    expect_copied(job);
}

TEST(Streaming, MissingOutputTileIsAHang) {
    TestJob job = script({{0, 16, 2}});
    job.buffers = {{"in", {.input = data(3, 1)}}, {"out", {.cb = 16, .output_tiles = 3}}};
    const Outcome outcome = run(job);
    EXPECT_EQ(outcome.exit_code, 1) << outcome.text;
    EXPECT_EQ(outcome.status, "hang");
}

void expect_stopped(const TestJob& job, const std::string& rule) {
    const Outcome outcome = run(job);
    EXPECT_EQ(outcome.exit_code, 1) << outcome.text;
    ASSERT_FALSE(outcome.errors.empty()) << outcome.text;
    EXPECT_EQ(outcome.errors.front().rule, rule);
    EXPECT_TRUE(outcome.errors.front().file.ends_with(job.kernel)) << outcome.text;
}

TEST(Streaming, BufferThatTheJobLacksStopsTheKernel) {
    TestJob job{.kernel = "tests/firmware/kernels/mistakes.cpp", .runtime_args = {0, 17}};
    job.buffers = {{"in", {.input = data(1, 1)}}, {"out", {.cb = 16, .output_tiles = 1}}};
    expect_stopped(job, "core-halted");
}

// The deeper stack would still fit in local RAM, but only by overwriting the variables.
TEST(Stack, OverflowIsReported) {
    TestJob job{.kernel = "tests/firmware/kernels/mistakes.cpp", .runtime_args = {3000, 16}};
    job.buffers = {{"in", {.input = data(1, 1)}}, {"out", {.cb = 16, .output_tiles = 1}}};
    expect_copied(job);
    job.runtime_args[0] = 3800;
    expect_stopped(job, "unmapped-access");
}

// Empty pages bring the scratch buffer's counters to just below 2^16, and real tiles then carry them across.
TEST(Streaming, CountersWrapAt16Bits) {
    constexpr uint32_t kPages = 254, kLaps = 258, kTiles = 12;
    static_assert(kPages * kLaps < 65536 && kPages * kLaps + kTiles > 65536);
    TestJob job =
        script({{kNowhere, 24, kLaps, kPages}, {24, kNowhere, kLaps, kPages}, {0, 24, kTiles}, {24, 16, kTiles}});
    job.buffers = {{"in", {.input = data(kTiles, 1)}},
                   {"scratch", {.cb = 24, .pages = kPages}},
                   {"out", {.cb = 16, .output_tiles = kTiles}}};
    expect_copied(job);
}

TEST(BufferCursor, AgreesWithCountsThatNeverWrap) {
    EXPECT_TRUE(rc::check([] {
        const auto pages = *rc::gen::inRange<uint32_t>(1, 1300);
        const auto steps =
            *rc::gen::nonEmpty(rc::gen::container<std::vector<uint32_t>>(rc::gen::arbitrary<uint32_t>()));
        const firmware::CircularBuffer buffer{0x40000, 1088, pages};
        firmware::BufferCursor producer{};
        firmware::BufferCursor consumer{};
        producer.open(buffer);
        consumer.open(buffer);
        uint32_t pushed = 0;
        uint32_t popped = 0;
        for (size_t turn = 0; popped < 70000; ++turn) {
            const uint32_t room = pages - (pushed - popped);
            RC_ASSERT(producer.free_pages(consumer.passed) == room);
            const uint32_t push = 1 + steps[turn % steps.size()] % room;
            producer.advance(push);
            pushed += push;
            RC_ASSERT(consumer.filled_pages(producer.passed) == pushed - popped);
            const uint32_t pop = (pushed - popped + 1) / 2;
            consumer.advance(pop);
            popped += pop;
            RC_ASSERT(consumer.address == buffer.address + popped % pages * buffer.page_size);
        }
    }));
}

}  // namespace
}  // namespace tilesim::testing
