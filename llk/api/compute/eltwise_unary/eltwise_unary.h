#pragma once

#include "api/compute/tile_move_copy.h"
#include "sfpu/common.h"

namespace ckernel {

// Prepares to copy tiles from `icb` to Dst, and to work on them there with the vector unit.
ALWI void init_sfpu(uint32_t icb, uint32_t ocb) {
    compute_kernel_hw_startup(icb, ocb);
    copy_tile_init(icb);
    MATH(llk::sfpu::restore_minus_one());
}

ALWI void unary_op_init_common(uint32_t icb, uint32_t ocb) { init_sfpu(icb, ocb); }

}  // namespace ckernel
