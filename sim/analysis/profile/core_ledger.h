#pragma once

#include <vector>

#include "sim/analysis/profile/profile.h"

namespace tilesim {

// Charges one core's cycles to its code. It holds the latest back, because they may yet turn out to be rounds of a
// polling loop, or to lie past the end of the run: a core runs ahead of its tile.
class CoreLedger {
public:
    explicit CoreLedger(Cycle start) : start_(start), settled_(start) {}

    void charge(Cost& cost, CoreUse use, Cycle from, Cycle until) {
        if (!held_.empty() && held_.back().until == from && held_.back().cost == &cost && held_.back().use == use) {
            held_.back().until = until;
        } else if (until > start_) {
            held_.push_back({&cost, use, std::max(from, start_), until});
        }
    }

    // Whatever the core did in these cycles, it was waiting.
    void count_as_wait(CoreUse use, Cycle from, Cycle until);

    // Keeps memory bounded. The run is certain to last until `now`.
    void trim(Cycle now) {
        if (held_.size() >= trim_at_) [[unlikely]] {
            settle_oldest(now);
        }
    }

    // Books all cycles before `cycle`.
    void settle(Cycle cycle);

    // Takes the cycles in which the core had run ahead of the last launch's end.
    void inherit(const CoreLedger& earlier, Cost& cost) {
        for (const Span& span : earlier.held_) {
            charge(cost, span.use, span.from, span.until);
        }
    }

private:
    static constexpr size_t kFewestHeld = 512;

    struct Span {
        Cost* cost;
        CoreUse use;
        Cycle from;
        Cycle until;
    };

    void settle_oldest(Cycle now);

    Cycle start_;
    Cycle settled_;
    std::vector<Span> held_;
    size_t trim_at_ = 2 * kFewestHeld;
    Span wait_{};
};

}  // namespace tilesim
