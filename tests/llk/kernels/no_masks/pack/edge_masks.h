// Stands in for llk/pack/edge_masks.h, and masks nothing.
#pragma once

#include "pack/configure.h"

namespace tilesim::llk::pack {

template <ReduceDim dim>
ALWI void keep_only_result() {}

ALWI void keep_everything() {}

}  // namespace tilesim::llk::pack
