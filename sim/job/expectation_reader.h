// Reads the parts of a buffer that are calculated, not loaded: random inputs, and references to compare with.
#pragma once

#include "sim/job/job.h"
#include "sim/job/node.h"

namespace tilesim {

Tensor read_random(const Node& node, const Buffer& buffer);  // in the buffer's shape

double read_allowance(const Node& node);  // such as "atol"; 0 if missing

// Gives the outputs of the job's last kernel their tolerances, and any reference reductions. `node` is "buffers".
void read_expectations(const Node& node, Job& job);

}  // namespace tilesim
