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

// Of four.
template <unsigned Skipped>
[[gnu::always_inline]] inline uint64_t earliest_but(const uint64_t* turns) {
    return std::min(std::min(turns[Skipped ^ 1], turns[Skipped ^ 2]), turns[Skipped ^ 3]);
}

}  // namespace

template <unsigned Index>
[[gnu::always_inline]] inline void Scheduler::give_turn() {
    constexpr unsigned kGroup = Index / kGroupSize;
    last_activity_ = horizon_ >> kIdBits;
    turns_[Index] = kAsleep;
    group_turns_[kGroup] = earliest_but<Index % kGroupSize>(&turns_[kGroup * kGroupSize]);
    horizon_ = std::min(group_turns_[kGroup], earliest_but<kGroup>(group_turns_.data()));
    wake(static_cast<ActorId>(Index), actors_[Index]->act(last_activity_));
}

// Branches until the index is a constant. The host predicts them, and so need not wait to learn which turn is next.
// False at the end of the run.
template <unsigned First, unsigned End>
[[gnu::always_inline]] inline bool Scheduler::give_turn(unsigned index) {
    if constexpr (End - First > 1) {
        constexpr unsigned kMiddle = (First + End) / 2;
        return index < kMiddle ? give_turn<First, kMiddle>(index) : give_turn<kMiddle, End>(index);
    } else if constexpr (First < kActorCount) {
        give_turn<First>();
    }
    return First < kActorCount;
}

void Scheduler::run_through(Cycle last, Cycle private_last) {
    private_last_ = private_last;
    turns_[kActorCount] = turn_of(kEndOfRun, last);
    for (size_t group = 0; group < group_turns_.size(); ++group) {
        group_turns_[group] = earliest<kGroupSize>(&turns_[group * kGroupSize]);
    }
    horizon_ = earliest<kGroupSize>(group_turns_.data());
    while (give_turn<0, kActorCount + 1>(horizon_ % (1U << kIdBits))) {
    }
}

Cycle Scheduler::next_due() const { return earliest<kActorCount>(turns_.data()) >> kIdBits; }

}  // namespace tilesim
