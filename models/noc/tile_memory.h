// A tile's L1 and registers, as the NoC and the host reach them.
#pragma once

#include <span>

#include "models/state/tensix_state.h"

namespace tilesim {

// Registers take whole words.
bool are_registers(const TensixState& state, uint64_t address, uint64_t bytes);

// The range must be all L1 or all registers.
void read_tile(const TensixState& state, uint32_t address, std::span<uint8_t> bytes, Cycle cycle);
void write_tile(TensixState& state, uint32_t address, std::span<const uint8_t> bytes, Cycle cycle);

}  // namespace tilesim
