// What a tile carries from one launch to the next, apart from its L1, so that a launch can be replayed alone.
#pragma once

#include <string>
#include <string_view>

namespace tilesim {

class TensixTile;

// The tile's units must be at rest. Its cores may be in reset, running, polling or halted.
std::string save_state(TensixTile& tile);

// For a tile that has not run, and whose L1 has been loaded. Cores that were out of reset go on from where they were.
// Throws std::invalid_argument.
void restore_state(TensixTile& tile, std::string_view saved);

}  // namespace tilesim
