#pragma once

#include "api/compute/tile_move_copy.h"

namespace ckernel {

template <BroadcastType bcast_type>
ALWI void unary_bcast_init(uint32_t icb, uint32_t ocb) {
    compute_kernel_hw_startup(icb, ocb);
    if (bcast_type == NONE || llk::unpacks_to_dst(icb)) {
        copy_tile_init(icb);
    } else {
        UNPACK(llk::unpack::program_broadcast<bcast_type>());
        MATH(llk::math::init_broadcast<bcast_type>());
    }
}

// Fills a tile of Dst with the input's first column (COL), first row (ROW) or first datum (SCALAR).
template <BroadcastType bcast_type>
ALWI void unary_bcast(uint32_t icb, uint32_t in_tile_index, uint32_t dst_tile_index) {
    if constexpr (bcast_type == NONE) {
        copy_tile(icb, in_tile_index, dst_tile_index);
    } else if (llk::unpacks_to_dst(icb)) {
        copy_tile(icb, in_tile_index, dst_tile_index);
        UNPACK(llk::unpack::provide_scratch_bank());
        MATH(llk::math::broadcast_in_dst<bcast_type>());
    } else {
        UNPACK(llk::unpack::one_tile(SrcB, icb, in_tile_index));
        MATH(llk::math::broadcast(dst_tile_index));
    }
}

}  // namespace ckernel
