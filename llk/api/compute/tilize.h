// Turns a row-major matrix of 32 rows into tiles.
#pragma once

#include "api/compute/tile_move_copy.h"
#include "core/row_major.h"

namespace ckernel {

ALWI void tilize_init(uint32_t icb, uint32_t block, uint32_t /*ocb*/) {
    UNPACK(llk::unpack::halt_unless_tilizable(icb));
    UNPACK(llk::unpack::program_tilize(icb, block));
    MATH(llk::math::init_copy(icb, llk::unpack::banks_per_gathered_tile));
    PACK(llk::pack::init_tilize());
}

// Acquires and releases Dst by itself.
ALWI void tilize_block(uint32_t icb, uint32_t block, uint32_t ocb) {
    for (uint32_t tile = 0; tile < block; ++tile) {
        tile_regs_acquire();
        UNPACK(llk::unpack::gather_tile(icb, tile, block));
        MATH(llk::math::run_tile(0));
        tile_regs_commit();
        tile_regs_wait();
        PACK(llk::pack::gathered_tile(0, ocb, tile));
        tile_regs_release();
    }
}

ALWI void tilize_uninit(uint32_t /*icb*/, uint32_t /*ocb*/) { UNPACK(llk::unpack::set_row_distance(0)); }

}  // namespace ckernel
