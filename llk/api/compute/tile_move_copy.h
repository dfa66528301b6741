#pragma once

#include "api/compute/compute_kernel_hw_startup.h"
#include "math/copy.h"
#include "math/direct.h"
#include "unpack/tile.h"

namespace ckernel {

ALWI void copy_tile_init(uint32_t cbid) {
    UNPACK(llk::unpack::program_copy(cbid));
    MATH(llk::unpacks_to_dst(cbid) ? llk::math::init_direct() : llk::math::init_copy(cbid));
}

ALWI void copy_tile_to_dst_init_short(uint32_t cbid) { copy_tile_init(cbid); }

ALWI void copy_tile_to_dst_init_short_with_dt(uint32_t old_cbid, uint32_t new_cbid) {
    reconfig_data_format_srca(old_cbid, new_cbid);
    copy_tile_init(new_cbid);
}

ALWI void copy_tile(uint32_t in_cb_id, uint32_t in_tile_index, uint32_t dst_tile_index) {
    if (llk::unpacks_to_dst(in_cb_id)) {
        UNPACK(llk::unpack::tile_to_dst(in_cb_id, in_tile_index, dst_tile_index));
        MATH(llk::math::lend_dst(dst_tile_index));
    } else {
        UNPACK(llk::unpack::one_tile(SrcA, in_cb_id, in_tile_index));
        MATH(llk::math::run_tile(dst_tile_index));
    }
}

}  // namespace ckernel
