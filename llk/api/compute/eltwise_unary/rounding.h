#pragma once

#include "api/compute/common.h"
#include "sfpu/floor.h"

namespace ckernel {

ALWI void rounding_op_tile_init() { MATH(llk::sfpu::init()); }

ALWI void floor_tile(uint32_t idst) { MATH(llk::sfpu::map_tile<llk::sfpu::floor>(idst)); }

}  // namespace ckernel
