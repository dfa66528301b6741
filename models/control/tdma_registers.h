// The TDMA registers that serve the packers and unpackers.
#pragma once

#include <optional>

#include "models/state/tensix_state.h"

namespace tilesim {

// Empty, or false, if the chip's documentation has no such register.
std::optional<Reply> load_tdma_register(const Access& access, TensixState& state);
bool store_tdma_register(const Access& access, uint32_t value, TensixState& state);

}  // namespace tilesim
