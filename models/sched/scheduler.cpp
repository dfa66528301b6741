#include "models/sched/scheduler.h"

namespace tilesim {
namespace {

// A balanced tree of conditional moves: no branch to mispredict, and a short chain of dependencies.
template <unsigned Count>
[[gnu::always_inline]] inline uint64_t earliest(const uint64_t* turns) {
    if constexpr (Count == 1) {
        return *turns;
    } else {
        const uint64_t left = earliest<Count / 2>(turns);
        const uint64_t right = earliest<Count - Count / 2>(turns + Count / 2);
        uint64_t first = left < right ? left : right;
        asm("" : "+r"(first));  // or GCC makes one long chain of the tree
        return first;
    }
}

}  // namespace

void Scheduler::run_through(Cycle last, Cycle private_last) {
    private_last_ = private_last;
    turns_[kActorCount] = turn_of(kEndOfRun, last);
    Turn turn = earliest<kActorCount + 1>(turns_.data());
    for (;;) {
        const unsigned index = turn % (1U << kIdBits);
        if (index == kActorCount) {
            return;
        }
        turns_[index] = kAsleep;
        horizon_ = earliest<kActorCount + 1>(turns_.data());
        last_activity_ = turn >> kIdBits;
        wake(static_cast<ActorId>(index), actors_[index]->act(last_activity_));
        turn = horizon_;
    }
}

Cycle Scheduler::next_due() const { return earliest<kActorCount>(turns_.data()) >> kIdBits; }

}  // namespace tilesim
