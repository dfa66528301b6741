#include <gtest/gtest.h>

#include <deque>
#include <random>

#include "models/state/tensix_state.h"

namespace tilesim {
namespace {

using Stamp = std::pair<Cycle, ActorId>;

// Acts at the given cycles, and carries on without returning for as long as it is its turn.
class ScriptedActor : public Actor {
public:
    ScriptedActor(Scheduler& scheduler, ActorId id, std::deque<Cycle> cycles, std::vector<Stamp>& log)
        : Actor(scheduler, id), cycles_(std::move(cycles)), log_(log) {}

    Cycle act(Cycle /*now*/) override {
        for (; !cycles_.empty() && is_turn(cycles_.front()); cycles_.pop_front()) {
            log_.emplace_back(cycles_.front(), actor_id());
        }
        return cycles_.empty() ? kNever : cycles_.front();
    }

private:
    std::deque<Cycle> cycles_;
    std::vector<Stamp>& log_;
};

TEST(Scheduler, StepsActorsInTimeStampOrderWhateverTheSlices) {
    std::mt19937 random(2);
    for (int round = 0; round < 50; ++round) {
        Scheduler scheduler;
        std::vector<Stamp> log;
        std::vector<Stamp> expected;
        std::deque<ScriptedActor> actors;
        for (unsigned id = 0; id < kActorCount; ++id) {
            std::deque<Cycle> cycles;
            for (Cycle cycle = random() % 9; cycle < 300; cycle += 1 + random() % (1 + 4 * id)) {
                cycles.push_back(cycle);
                expected.emplace_back(cycle, static_cast<ActorId>(id));
            }
            actors.emplace_back(scheduler, static_cast<ActorId>(id), cycles, log).wake(0);
        }
        for (Cycle last = 0; scheduler.next_due() != kNever; last += random() % 40) {
            scheduler.run_through(last);
            ASSERT_TRUE(log.empty() || log.back().first <= last);
        }
        std::ranges::sort(expected);
        EXPECT_EQ(log, expected);
    }
}

struct Offsets {
    uint32_t base;
    int serial;

    static Offsets read(const ConfigReader& config, int* reads) {
        return {config.get(cfg::DEST_REGW_BASE_Base), ++*reads};
    }
};

TEST(CachedSettings, AreReadAgainOnlyAfterAWordThatTheyUsedHasChanged) {
    TensixState state(blackhole());
    CachedSettings<Offsets> cache(state.config);
    int reads = 0;
    state.config.set(1, cfg::DEST_REGW_BASE_Base, 5);
    EXPECT_EQ(cache.of(1, &reads).base, 5);
    state.config.set(1, cfg::DEST_REGW_BASE_Base, 5);
    state.config.set(1, cfg::DEST_SP_BASE_Base, 9);
    EXPECT_EQ(cache.of(1, &reads).serial, 1);
    state.config.set(1, cfg::DEST_REGW_BASE_Base, 6);
    EXPECT_EQ(cache.of(1, &reads).base, 6);
    state.config.set(1, cfg::CFG_STATE_ID_StateID, 1);
    EXPECT_EQ(cache.of(1, &reads).base, 0);
    EXPECT_EQ(cache.of(0, &reads).base, 6);
}

}  // namespace
}  // namespace tilesim
