// The left operand, in0, goes to SrcB, and the right one, in1, to SrcA.
#pragma once

#include "api/compute/compute_kernel_hw_startup.h"
#include "math/matmul.h"
#include "unpack/tile.h"

namespace ckernel {

// With `transpose`, each tile of in1 is transposed.
ALWI void mm_init_short(uint32_t /*in0_cb_id*/, uint32_t /*in1_cb_id*/, uint32_t transpose = 0) {
    UNPACK(llk::unpack::program_matmul(transpose != 0));
    MATH(llk::math::init_matmul(transpose != 0));
}

ALWI void mm_init(uint32_t in0_cb_id, uint32_t in1_cb_id, uint32_t out_cb_id, uint32_t transpose = 0) {
    compute_kernel_hw_startup(in1_cb_id, in0_cb_id, out_cb_id);
    mm_init_short(in0_cb_id, in1_cb_id, transpose);
}

// Adds the product of two tiles to what Dst holds.
ALWI void matmul_tiles(uint32_t in0_cb_id, uint32_t in1_cb_id, uint32_t in0_tile_index, uint32_t in1_tile_index,
                       uint32_t idst) {
    UNPACK(llk::unpack::two_tiles(in1_cb_id, in1_tile_index, in0_cb_id, in0_tile_index));
    MATH(llk::math::matmul(idst));
}

}  // namespace ckernel
