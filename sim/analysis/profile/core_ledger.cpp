#include "sim/analysis/profile/core_ledger.h"

#include <algorithm>

namespace tilesim {

void CoreLedger::count_as_wait(CoreUse use, Cycle from, Cycle until) {
    settle(from);
    wait_ = {nullptr, use, settled_, until};
}

void CoreLedger::settle(Cycle cycle) {
    auto span = held_.begin();
    for (; span != held_.end() && span->from < cycle; ++span) {
        const Cycle until = std::min(span->until, cycle);
        const Cycle wait_from = std::max(span->from, wait_.from);
        const Cycle waited = std::max(std::min(until, wait_.until), wait_from) - wait_from;
        span->cost->on_core[wait_.use] += waited;
        span->cost->on_core[span->use] += until - span->from - waited;
        if (until < span->until) {
            span->from = until;
            break;
        }
    }
    held_.erase(held_.begin(), span);
    settled_ = std::max(settled_, cycle);
}

void CoreLedger::settle_oldest(Cycle now) {
    constexpr Cycle kFurthestAhead = 1 << 17;  // twice the tile's quantum
    const Cycle oldest_kept = held_[held_.size() - kFewestHeld].from;
    const Cycle certain = std::max(now + kFurthestAhead, held_.back().from) - kFurthestAhead;
    settle(std::min(oldest_kept, certain));
    trim_at_ = 2 * std::max(held_.size(), kFewestHeld);
}

}  // namespace tilesim
