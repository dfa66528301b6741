#include "sim/analysis/races/semaphore_order.h"

#include <utility>

namespace tilesim::races {

void SemaphoreOrder::initialise(uint32_t value, uint32_t maximum, const Moment& now) {
    units_.assign(value, now);
    gets_.clear();
    maximum_ = maximum;
    lost_.reset();
    posts_ = all_gets_ = initialised_ = now.clock;
    all_.join(now.clock);
}

std::optional<Step> SemaphoreOrder::post(const Moment& now) {
    all_.join(now.clock);
    posts_.join(now.clock);
    if (units_.size() < kLimit) {
        units_.push_back({now.step, posts_});
    }
    const std::optional<Step> lost = std::exchange(lost_, std::nullopt);
    return lost && !now.follows(*lost) ? lost : std::nullopt;
}

std::optional<Step> SemaphoreOrder::get(const Moment& now) {
    all_.join(now.clock);
    if (units_.empty()) {
        lost_ = now.step;
        return std::nullopt;
    }
    all_gets_.join(now.clock);
    gets_.push_back(all_gets_);
    if (gets_.size() > kLimit) {
        gets_.pop_front();
    }
    // Taking the latest post that it is sure of leaves the earlier ones to those who know less.
    for (auto unit = units_.end(); unit != units_.begin();) {
        if (now.follows((--unit)->step)) {
            units_.erase(unit);
            return std::nullopt;
        }
    }
    const Step post = units_.front().step;
    units_.pop_front();
    return post;
}

const VectorClock* SemaphoreOrder::once_below_maximum() const {
    if (units_.size() >= maximum_) {
        return nullptr;
    }
    const size_t room = maximum_ - units_.size();
    return room <= gets_.size() ? &gets_[gets_.size() - room] : &initialised_;
}

}  // namespace tilesim::races
