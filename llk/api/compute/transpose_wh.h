#pragma once

#include "api/compute/tile_move_copy.h"

namespace ckernel {

ALWI void transpose_wh_init_short(uint32_t icb) {
    UNPACK(llk::unpack::program_transpose(icb));
    MATH(llk::unpacks_to_dst(icb) ? llk::math::init_direct() : llk::math::init_copy(icb));
}

ALWI void transpose_wh_init(uint32_t icb, uint32_t ocb) {
    compute_kernel_hw_startup(icb, ocb);
    transpose_wh_init_short(icb);
}

// The unpack program does the transposing, as far as it can.
ALWI void transpose_wh_tile(uint32_t icb, uint32_t itile, uint32_t idst) {
    copy_tile(icb, itile, idst);
    if (llk::unpacks_to_dst(icb)) {
        UNPACK(llk::unpack::provide_scratch_bank());
        MATH(llk::math::transpose_faces_in_dst());
    }
}

}  // namespace ckernel
