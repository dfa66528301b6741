#pragma once

#include "sim/analysis/profile/profile.h"

namespace tilesim {

// Each sums costs, and puts the dearest first.
std::vector<Cost> costs_by_call(const std::vector<Cost>& costs);
std::vector<Cost> costs_by_line(const std::vector<Cost>& costs);

}  // namespace tilesim
