#pragma once

#include <bitset>
#include <string>
#include <vector>

#include "models/events/events.h"
#include "models/isa/tensix.h"

namespace tilesim {

// The thread that issued a cause, or whose core it came from. Data movers and the host have none.
inline std::optional<unsigned> thread_of(const Cause& cause) {
    if (cause.issue != nullptr) {
        return cause.issue->thread;
    }
    const unsigned thread = static_cast<unsigned>(cause.origin.core) - static_cast<unsigned>(Core::Trisc0);
    return thread < kThreadCount ? std::optional(thread) : std::nullopt;
}

// A choice among the threads, the execution units and the NoC. It accepts whatever any of the chosen ones does.
class TraceUnits {
public:
    // No names choose everything. Throws std::invalid_argument for an unknown one.
    explicit TraceUnits(const std::vector<std::string>& names);

    bool has_thread(unsigned thread) const { return threads_[thread]; }
    bool has_any_execution_unit() const { return units_.any(); }
    bool has(Unit unit) const { return units_[static_cast<unsigned>(unit)]; }

    // The state that the chosen units use. Where state is shown, it follows every write, whoever makes it.
    bool shows_dst() const {
        return has_thread(1) || has_thread(2) || has(Unit::Matrix) || has(Unit::Vector) || has(Unit::Packer);
    }
    bool shows_src() const { return has_thread(0) || has_thread(1) || has(Unit::Unpacker) || has(Unit::Matrix); }
    bool shows_lregs() const { return threads_.any() || has(Unit::Vector); }
    bool shows_semaphores() const { return threads_.any() || has(Unit::Sync); }

    bool accepts(const Cause& cause) const {
        const std::optional<unsigned> thread = thread_of(cause);
        return (thread ? threads_[*thread] : noc_) ||
               (cause.issue != nullptr && has(instruction_info(cause.issue->word).unit));
    }
    bool accepts(const ThreadStalled& stall) const {
        return stall.waiting != nullptr ? accepts(*stall.waiting) : has_thread(stall.thread);
    }

private:
    std::bitset<kThreadCount> threads_;
    std::bitset<kUnitCount> units_;
    bool noc_ = false;
};

}  // namespace tilesim
