#pragma once

#include "models/chip/chip.h"
#include "sim/run/run.h"

namespace tilesim {

std::string hang_message(const Device::Progress& progress);

// What each core and thread waits for, then the state of the buffers or of the completion words.
std::vector<ReportedWait> describe_waits(const Job& job, size_t kernel, const Stage& stage, Chip& chip);

}  // namespace tilesim
