#pragma once

#include "sim/run/result.h"
#include "sim/run/stage.h"

namespace tilesim {

// Adds the zones of a launch that ran from `launched` until `now`: the firmware's, those of firmware/zones.h, and those
// of tt-llk's test harness. A zone that was still open ends at `now`.
void add_zones(std::span<const Stage> stages, Device& device, const ChipSpec& chip, Cycle launched, Cycle now,
               RunResult& result);

}  // namespace tilesim
