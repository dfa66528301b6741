#pragma once

#include "models/state/tensix_state.h"

namespace tilesim {

// REG2FLOP: moves a GPR to a THCON configuration word or an address counter. Only Wormhole's pages describe it, so
// its behaviour on Blackhole is inferred.
void move_to_flops(const Issue& issue, TensixState& state);

}  // namespace tilesim
