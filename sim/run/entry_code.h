#pragma once

#include "sim/run/launch_plan.h"

namespace tilesim {

// Where a core is to start, when the host cannot tell it.
struct Entry {
    Core core;
    uint32_t address;
    std::string origin;
};

// Adds a jump at each core's default reset address. Where a program lies there and BRISC has none, BRISC sets the reset
// addresses instead, and then writes `held` to the soft reset register. Gives what the host must write to that
// register.
uint32_t add_entry_code(const ChipSpec& chip, const std::vector<Entry>& entries, bool brisc_is_free, uint32_t held,
                        std::vector<RawWrite>& code);

}  // namespace tilesim
