#include "models/events/unmodelled.h"
#include "models/state/tensix_state.h"
#include "models/tile/timestamper.h"
#include "tests/models/tile/bench.h"

namespace tilesim::test {
namespace {

using testing::_;

struct CounterBank {
    uint32_t registers;
    uint32_t out;

    std::string start() const { return fmt::format("put {0}+8, 0; put {0}+8, 1; show {0}+8\n", registers); }
    std::string stop() const { return fmt::format("put {}+8, 2\n", registers); }
    std::string elapsed() const { return fmt::format("show {}\n", out); }
    std::string count(unsigned select) const {
        return fmt::format("put {}+4, {}; show {}+4\n", registers, select << 8, out);
    }
};
constexpr CounterBank kThreadBank{0xFFB12000, 0xFFB12100};
constexpr CounterBank kFpuBank{0xFFB12018, 0xFFB12120};
constexpr CounterBank kL1Bank{0xFFB12030, 0xFFB12118};

std::string repeated(unsigned count, const std::string& source) {
    return fmt::format(".rept {}\n{}.endr\n", count, source);
}

TEST(PerformanceCounters, CountBetweenStartAndStopAlone) {
    const std::string vector_work = tensix(op::Sfploadi{});
    const std::string work = repeated(7, vector_work) + repeated(5, tensix(op::Zeroacc{.mode = 3})) + "drain\n";
    const auto counts = Bench().run(
        Core::Trisc1, work + "put 0xFFB1203C, 1; show 0xFFB1203C\n" + work + "put 0xFFB1203C, 2; show 0xFFB1203C\n" +
                          work + kFpuBank.count(1) + kThreadBank.count(264) + kThreadBank.count(16) +
                          kThreadBank.count(256) + kFpuBank.elapsed() + kThreadBank.elapsed());
    ASSERT_THAT(counts, ElementsAre(1, 2, 7, 12, 5, 0, testing::Gt(12), _));
    EXPECT_EQ(counts[6], counts[7]);
}

TEST(PerformanceCounters, SeeAStallThatBeganBeforeThem) {
    Bench bench;
    bench.load(Core::Trisc2, tensix(op::Semwait{.block = 0x1FF, .semaphores = 1, .conditions = 1}, op::Sfploadi{}));
    const auto counts =
        bench.run(Core::Brisc, "idle 400\n" + kThreadBank.start() + "idle 100\n" + kThreadBank.stop() +
                                   kThreadBank.elapsed() + kThreadBank.count(26) + kThreadBank.count(53) +
                                   kThreadBank.count(283) + kThreadBank.count(54) + kThreadBank.count(25));
    const uint32_t elapsed = counts.at(1);
    EXPECT_GT(elapsed, 100);
    EXPECT_THAT(counts, ElementsAre(1, elapsed, elapsed, elapsed, elapsed, 0, 0));
    EXPECT_THAT(bench.findings, IsEmpty());
}

// The selects are those of tt-llk's perf_counters/wormhole.h.
TEST(PerformanceCounters, HaveOtherSelectsForWaitsOnWormhole) {
    Bench bench(wormhole());
    const auto in_line = [](const auto& op) {
        return fmt::format(".word {:#x}\n", std::rotl(op.encode(Arch::Wormhole), 2));
    };
    bench.load(Core::Trisc1, in_line(op::Mova2d{}));
    bench.load(Core::Trisc2,
               in_line(op::Semwait{.block = 0x1FF, .semaphores = 1, .conditions = 1}) + in_line(op::Sfploadi{}));
    const auto counts =
        bench.run(Core::Brisc, "idle 400\n" + kThreadBank.start() + "idle 100\n" + kThreadBank.stop() +
                                   kThreadBank.elapsed() + kThreadBank.count(33) + kThreadBank.count(61) +
                                   kThreadBank.count(283) + kThreadBank.count(29) + kThreadBank.count(53));
    const uint32_t elapsed = counts.at(1);
    EXPECT_GT(elapsed, 100);
    EXPECT_THAT(counts, ElementsAre(1, elapsed, elapsed, elapsed, elapsed, 0, 0));
    EXPECT_THAT(bench.findings, IsEmpty());
}

TEST(PerformanceCounters, SayWhatTheModelLacks) {
    Bench bench;
    EXPECT_THAT(bench.run(Core::Brisc, kL1Bank.start() + kL1Bank.stop() + kL1Bank.count(0)), ElementsAre(1, 0));
    EXPECT_THAT(bench.findings, ElementsAre(Rule::CounterNotModelled));
    EXPECT_THROW(bench.run(Core::Trisc0, "put 0xFFB1201C, 1\n" + kFpuBank.start()), Unmodelled);
}

TEST(Timestamper, FillsOneBufferThenTheOtherAndThenOverflows) {
    Bench bench;
    const std::string status = "show 0xFFB12204\n";
    const auto shown = bench.run(Core::Brisc, R"(
        put 0xFFB12208, 0x4000; put 0xFFB1220C, 0x4000; put 0xFFB12210, 0x5000; put 0xFFB12214, 0x5001
        show 0xFFB121F0; put 0xFFB121FC, 0x100; show 0xFFB121F0
        put 0xFFB121FC, 0x201; )" + status + "put 0xFFB121FC, 0x301; put 0xFFB121FC, 0x404; put 0xFFB121FC, 7\n" +
                                                  status + "put 0xFFB121FC, 0\n" + status + "put 0xFFB12204, 0x33\n" +
                                                  status);
    constexpr uint32_t kOneLine = 1 << 14;
    ASSERT_THAT(shown, ElementsAre(_, _, kOneLine | 0x101, kOneLine | 0x3, kOneLine | 0x33, 0));
    EXPECT_THAT(bench.read(0x40000, 5),
                ElementsAre(0x100, testing::AllOf(testing::Gt(shown[0]), testing::Lt(shown[1])), 0, 0, 0));
    const auto later = testing::Gt(shown[1]);
    EXPECT_THAT(bench.read(0x50000, 8), ElementsAre(0x201, later, 0x301, later, 0x404, later, 0, 0));
    EXPECT_THROW(bench.run(Core::Trisc0, "put 0xFFB121FC, 1; put 0xFFB121FC, 2"), Unmodelled);
}

TEST(Timestamper, OnlyAnAccessToTheLowWordLatchesTheHighOne) {
    TensixState state(blackhole());
    Timestamper clock(state);
    const auto at = [](Cycle high, uint32_t offset) {
        return Access{high << 32 | 5, Timestamper::kAddress + offset, Core::Brisc, Origin{}};
    };
    EXPECT_EQ(clock.load(at(1, 0)).value, 5);
    EXPECT_EQ(clock.load(at(2, 4)).value, 2);
    clock.store(at(2, 8), 9);
    EXPECT_EQ(clock.load(at(2, 8)).value, 1);
    clock.store(at(3, 0), 9);
    EXPECT_EQ(clock.load(at(4, 8)).value, 3);
}

}  // namespace
}  // namespace tilesim::test
