#pragma once

#include "sim/gdb/tile_debugger.h"

namespace tilesim {

// Memory as one core addresses it. Registers that a load could disturb are out of reach.

// Gives fewer bytes than asked for at the end of what can be read.
std::vector<uint8_t> read_memory(TileDebugger& debugger, Core core, uint32_t address, uint32_t bytes);
bool write_memory(TileDebugger& debugger, Core core, uint32_t address, std::span<const uint8_t> bytes);

bool is_local_ram(TileDebugger& debugger, Core core, uint32_t address);

}  // namespace tilesim
