#pragma once

#include <string>
#include <vector>

#include "sim/job/job.h"

namespace tilesim {

// The tables of formats and tile sizes that tt-metal's host library generates for a kernel, as C++ text.
std::string buffer_descriptors(const Compute& compute, const std::vector<Buffer>& buffers);

}  // namespace tilesim
