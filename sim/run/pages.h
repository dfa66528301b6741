// Moves a buffer's pages between the host and a device, converting as many at a time as stay in the cache.
#pragma once

#include "sim/run/launch_plan.h"
#include "sim/run/result.h"

namespace tilesim {

// Takes an output tensor that nothing is compared with, so that the whole of it need never be in memory.
using OutputTaker = std::function<void(const Buffer&, const TensorParts&)>;

void write_input(const Placement& placement, Device& device);
Output read_output(const Placement& placement, Device& device, const OutputTaker& take_output);

}  // namespace tilesim
