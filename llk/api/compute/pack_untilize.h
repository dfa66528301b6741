// Turns rows of tiles into a row-major matrix. A row of tiles must fit in Dst.
#pragma once

#include "api/compute/tile_move_copy.h"
#include "core/row_major.h"

namespace ckernel {

template <uint32_t block_ct_dim = 8>
ALWI void pack_untilize_init(uint32_t icb, uint32_t ocb) {
    static_assert(block_ct_dim <= (llk::wide_dst ? 4 : 8) * (llk::full_sync ? 2 : 1), "the row does not fit in Dst");
    MATH(llk::math::prepare_untilize(true));
    copy_tile_init(icb);
    PACK(llk::pack::program_untilize(block_ct_dim, ocb));
}

// Acquires and releases Dst by itself.
template <uint32_t block_ct_dim = 8>
ALWI void pack_untilize_block(uint32_t icb, uint32_t block_rt_dim, uint32_t ocb) {
    for (uint32_t first = 0; first < block_rt_dim * block_ct_dim; first += block_ct_dim) {
        tile_regs_acquire();
        for (uint32_t slot = 0; slot < block_ct_dim; ++slot) {
            copy_tile(icb, first + slot, slot);
        }
        tile_regs_commit();
        tile_regs_wait();
        PACK(llk::pack::rows_of_tiles(block_ct_dim, ocb, first));
        tile_regs_release();
    }
}

ALWI void pack_untilize_uninit(uint32_t ocb) {
    MATH(llk::math::prepare_untilize(false));
    PACK(llk::pack::end_untilize(ocb));
}

}  // namespace ckernel
