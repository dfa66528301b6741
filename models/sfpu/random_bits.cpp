#include "models/sfpu/random_bits.h"

#include "models/spec/timing.h"

namespace tilesim::sfpu {
namespace {

// A shift register that feeds back the inverted parity of bits 31, 21, 1 and 0.
uint32_t stepped(uint32_t state) { return state >> 1 | (~(state ^ state << 10 ^ state << 30 ^ state << 31) & kSign); }

// All lanes take their seeds from one run of the same shift register, the last lane first.
uint32_t seed_of(unsigned lane, uint32_t seed) {
    for (unsigned steps = 97 - 2 * lane; steps != 0; --steps) {
        seed = stepped(seed);
    }
    return seed;
}

}  // namespace

const Lanes& RandomBits::advance(LaneMask lanes) {
    pay_steps();
    step(lanes);
    return state_;
}

void RandomBits::step(LaneMask lanes) {
    for (unsigned lane = 0; lane < kLanes; ++lane) {
        const uint32_t change = state_[lane] ^ stepped(state_[lane]);
        state_[lane] ^= change & lanes_if((lanes & kLaneBits[lane]) != 0);
    }
}

void RandomBits::pay_steps() {
    for (; steps_owed_ != 0; --steps_owed_) {
        step(kAllLanes);
    }
}

bool RandomBits::receive_seeds(const TensixState& tile, Cycle now) {
    if (seeded_at_ != tile.config.seeded_at()) {
        seeded_at_ = tile.config.seeded_at();
        awaiting_ = kLanes;
    }
    pay_steps();
    const Cycle first_arrival = seeded_at_ + tile.timing.vector_seed_latency;
    while (awaiting_ != 0 && first_arrival + (kLanes - awaiting_) * Cycle{tile.timing.vector_seed_interval} <= now) {
        --awaiting_;
        state_[awaiting_] = seed_of(awaiting_, tile.config.get(0, cfg::PRNG_SEED_Seed_Val));
    }
    return awaiting_ == 0;
}

}  // namespace tilesim::sfpu
