// What the threads and their units say about their own cycles.
#include <map>
#include <random>

#include "tests/models/tile/bench.h"

namespace tilesim::test {
namespace {

// For each thread, the cycles in which it issued (Stall::None) or gave a new reason.
struct Timeline : Observer {
    void on(const InstructionIssued& event) override {
        threads[event.issue.thread].emplace_back(event.issue.cycle, Stall::None);
    }
    void on(const ThreadStalled& event) override { threads[event.thread].emplace_back(event.cycle, event.reason); }
    void on(const EngineOccupied& event) override {
        EXPECT_LE(free_from[event.engine], event.from);
        EXPECT_LT(event.from, event.until);
        free_from[event.engine] = event.until;
        occupied[event.engine] += event.until - event.from;
    }

    Cycle cycles_of(unsigned thread, Stall reason) const {
        Cycle cycles = 0;
        for (size_t i = 0; i + 1 < threads[thread].size(); ++i) {
            cycles += threads[thread][i].second == reason ? threads[thread][i + 1].first - threads[thread][i].first : 0;
        }
        return cycles;
    }

    std::array<std::vector<std::pair<Cycle, Stall>>, kThreadCount> threads;
    std::map<Engine, Cycle> free_from;
    std::map<Engine, Cycle> occupied;
};

class ThreadTiming : public testing::Test {
protected:
    ThreadTiming() { bench.chip.attach(timeline); }

    Timeline timeline;
    Bench bench;
};

std::string times(unsigned count, const std::string& source) {
    return fmt::format(".rept {}\n{}.endr\n", count, source);
}

TEST_F(ThreadTiming, EveryCycleWithoutAnIssueHasAReason) {
    const std::array choices = {tensix(op::Mvmul{}),
                                tensix(op::Mova2d{.mode = 2, .dst_row = 16}),
                                tensix(op::Movd2b{}),
                                tensix(op::Zeroacc{.mode = 1}),
                                tensix(op::Sfpload{.dst_row = 64}),
                                tensix(op::Sfpstore{.dst_row = 64}),
                                tensix(op::Sfpmad{}),
                                tensix(op::Sfpswap{.vc = 1}),
                                tensix(op::Adddmareg{.right = 8}),
                                tensix(op::Flushdma{}),
                                tensix(op::Wrcfg{.index = 100}),
                                tensix(op::Rdcfg{}),
                                tensix(op::Stallwait{.block = 0x1c0, .conditions = 0x1811}),
                                tensix(op::Replay{.count = 1, .load = 1}, op::Nop{}),
                                tensix(op::Replay{.count = 1}),
                                std::string("idle 9\n")};
    std::mt19937 random(7);
    for (const Core core : {Core::Trisc0, Core::Trisc1, Core::Trisc2}) {
        std::string source = core == Core::Trisc0 ? tensix(op::Setdvalid{.sources = 3}) : "";
        source += tensix(op::Replay{.count = 1, .load = 1}, op::Nop{});
        for (int i = 0; i < 400; ++i) {
            source += choices[random() % choices.size()];
        }
        bench.load(core, source + "drain; out zero");
    }
    bench.run();
    for (unsigned thread = 0; thread < kThreadCount; ++thread) {
        EXPECT_THAT(bench.results(std::array{Core::Trisc0, Core::Trisc1, Core::Trisc2}[thread]), ElementsAre(0));
        EXPECT_EQ(timeline.cycles_of(thread, Stall::None),
                  std::ranges::count(timeline.threads[thread], Stall::None, &std::pair<Cycle, Stall>::second));
    }
    EXPECT_EQ(timeline.occupied.size(), 4);
}

TEST_F(ThreadTiming, AScalarInstructionHoldsItsThread) {
    bench.run(Core::Trisc1, times(5, tensix(op::Flushdma{}, op::Nop{})));
    EXPECT_EQ(timeline.cycles_of(1, Stall::ScalarBusy), 5);
    EXPECT_EQ(timeline.occupied[Engine::Scalar], 10);
}

TEST_F(ThreadTiming, RecordingTakesACycleForEachWord) {
    bench.run(Core::Trisc1, tensix(op::Nop{}, op::Replay{.count = 6, .load = 1}) + times(7, tensix(op::Nop{})));
    EXPECT_THAT(bench.gaps(), ElementsAre(8));
    EXPECT_EQ(timeline.cycles_of(1, Stall::Expander), 7);
}

TEST_F(ThreadTiming, AWaitForAStreamIsNamedSo) {
    bench.run(Core::Trisc1, tensix(op::Streamwait{.block = 0x1ff, .target = 1, .target_kind = 1}, op::Nop{}));
    EXPECT_EQ(timeline.threads[1].back().second, Stall::Stream);
    EXPECT_THAT(bench.waits(), HasSubstr("stream 0"));
}

TEST_F(ThreadTiming, ThreadsGetTheScalarUnitInTurn) {
    bench.load(Core::Trisc0, times(50, tensix(op::Adddmareg{})));
    bench.run(Core::Trisc2, times(50, tensix(op::Adddmareg{})));
    EXPECT_NEAR(timeline.threads[0].back().first, timeline.threads[2].back().first, 3);
}

TEST_F(ThreadTiming, AStreamOfWrcfgStarvesACoresLoad) {
    bench.load(Core::Trisc0, times(100, tensix(op::Wrcfg{.index = 100})));
    bench.run(Core::Trisc2, "idle 20; show 0xFFEF0190\n" + tensix(op::Nop{}));
    EXPECT_GE(timeline.threads[2].front().first, timeline.threads[0].back().first);
}

}  // namespace
}  // namespace tilesim::test
