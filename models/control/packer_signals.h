#pragma once

#include "models/state/tensix_state.h"

namespace tilesim {

// The form of SETDMAREG that copies 16 to 128 bits of the packer's state to GPRs.
void read_packer_signals(const Issue& issue, TensixState& state);

}  // namespace tilesim
