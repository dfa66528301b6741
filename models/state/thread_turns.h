#pragma once

#include <algorithm>
#include <array>

#include "models/events/events.h"

namespace tilesim {

// Gives a unit that several threads want to the one that has waited longest.
class ThreadTurns {
public:
    // The issue's own cycle if its thread may have the unit, and otherwise the cycle at which to ask again.
    [[gnu::always_inline]] Cycle turn_of(const Issue& issue, Cycle free_from) {
        if (free_from <= issue.cycle && uncontested_from_[issue.thread] <= issue.cycle) [[likely]] {
            return issue.cycle;
        }
        return queue(issue, free_from);
    }

private:
    struct Claim {
        Cycle since = 0;
        Cycle lapses_at = 0;  // just after its thread is due to ask again
    };

    [[gnu::noinline]] Cycle queue(const Issue& issue, Cycle free_from) {
        const Cycle now = issue.cycle;
        Claim& own = claims_[issue.thread];
        if (own.lapses_at <= now) {
            own.since = now;
        }
        const auto is_ahead = [&](const Claim& other) { return other.lapses_at == now + 1 && other.since < own.since; };
        if (free_from <= now && std::ranges::none_of(claims_, is_ahead)) {
            return now;
        }
        const Cycle turn = std::max(free_from, now + 1);
        own.lapses_at = turn + 1;
#pragma GCC unroll 3
        for (unsigned other = 0; other < kThreadCount; ++other) {
            if (other != issue.thread) {
                uncontested_from_[other] = std::max(uncontested_from_[other], own.lapses_at);
            }
        }
        return turn;
    }

    std::array<Claim, kThreadCount> claims_{};
    std::array<Cycle, kThreadCount> uncontested_from_{};
};

}  // namespace tilesim
