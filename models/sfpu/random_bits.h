#pragma once

#include "models/sfpu/lanes.h"
#include "models/state/tensix_state.h"

namespace tilesim::sfpu {

// The lanes' pseudo-random generators.
class RandomBits {
public:
    // Hands out the seeds that have reached their lanes by `now`. True once all have.
    bool settle(const TensixState& tile, Cycle now) {
        return (seeded_at_ == tile.config.seeded_at() && awaiting_ == 0) || receive_seeds(tile, now);
    }

    // Steps the generators of `lanes`, and gives every lane's state.
    const Lanes& advance(LaneMask lanes);

    // The same for an instruction that ignores the bits. Most kernels never look, so the steps are put off.
    void skip(LaneMask lanes) {
        if (lanes == kAllLanes) {
            ++steps_owed_;
        } else {
            step(lanes);
        }
    }

private:
    bool receive_seeds(const TensixState& tile, Cycle now);
    void step(LaneMask lanes);
    void pay_steps();

    Lanes state_{};
    uint64_t steps_owed_ = 0;  // by every lane
    Cycle seeded_at_ = kNever;
    unsigned awaiting_ = 0;  // the lanes below this one have yet to get that seed
};

}  // namespace tilesim::sfpu
