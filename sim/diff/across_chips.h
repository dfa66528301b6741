// What two runs on different chips have in common. The rest differs by encoding or by the units' layout alone.
#pragma once

#include <string>

#include "sim/trace_reader/trace_reader.h"

namespace tilesim {

// An instruction's text without what depends on the chip. Empty for one that has no counterpart: it only waits, sets
// something up or packs, and counts by the settings that it changes.
std::string common_text(const TraceEvent& instruction);

// Whether a setting exists on every chip, and steers the same thing there.
bool is_common_setting(std::string_view name);

}  // namespace tilesim
