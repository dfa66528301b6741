// Steps that move plain bytes, for observers of data flow. Each lasts while its result does.
#pragma once

#include "models/state/flow_step.h"

namespace tilesim {

// Either region may be of L1 without its data, which is then filled in. With an empty source, it writes constants.
[[gnu::cold]] OpenStep open_copy(const TensixState& state, Cycle now, Cause cause, Engine engine, Region from,
                                 Region to);

// Every cell that it writes depends on all that it reads.
[[gnu::cold]] OpenStep open_mixing(const TensixState& state, Cycle now, Cause cause, std::vector<Region> from,
                                   Region to);

constexpr Region l1_bytes(uint64_t address, uint64_t bytes) { return {Space::L1, 0, address, bytes}; }
inline Region gpr_words(const TensixState& state, unsigned thread, unsigned first, unsigned count) {
    return {Space::Gpr, static_cast<uint16_t>(thread), first, count, &state.gprs[thread][first]};
}

}  // namespace tilesim
