#pragma once

#include <deque>
#include <optional>

#include "sim/analysis/races/vector_clock.h"

namespace tilesim::races {

// Which posts and gets of one semaphore a wait can count on. A wait learns of the one that ends it, not of later ones
// that happened to come in time.
class SemaphoreOrder {
public:
    void initialise(uint32_t value, uint32_t maximum, const Moment& now);
    // Each gives the other half of a race in which the get is lost, if there is one.
    std::optional<Step> post(const Moment& now);
    std::optional<Step> get(const Moment& now);

    // Null while such a wait would go on.
    const VectorClock* once_above_zero() const { return units_.empty() ? nullptr : &units_.front().clock; }
    const VectorClock* once_below_maximum() const;
    // For a core that reads the value.
    const VectorClock& all() const { return all_; }

private:
    static constexpr size_t kLimit = 15;

    std::deque<Moment> units_;      // the posts that make up the value
    std::deque<VectorClock> gets_;  // the latest
    uint32_t maximum_ = 0;
    std::optional<Step> lost_;
    VectorClock posts_;
    VectorClock all_gets_;
    VectorClock initialised_;
    VectorClock all_;
};

}  // namespace tilesim::races
