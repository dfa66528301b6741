// Steps that the example kernels share.
#pragma once

#include "api/compute/common.h"

// Ends math's turn on Dst, and sends one slot to a buffer.
ALWI void pack_result(uint32_t cb, uint32_t slot = 0) {
    tile_regs_commit();
    cb_reserve_back(cb, 1);
    tile_regs_wait();
    pack_tile(slot, cb);
    tile_regs_release();
    cb_push_back(cb, 1);
}

// Calls `convert` whenever `block` more tiles have arrived and there is room for as many.
template <typename Convert>
ALWI void for_each_block(uint32_t cb_in, uint32_t cb_out, uint32_t tiles, uint32_t block, Convert convert) {
    for (uint32_t done = 0; done < tiles; done += block) {
        cb_wait_front(cb_in, block);
        cb_reserve_back(cb_out, block);
        convert();
        cb_push_back(cb_out, block);
        cb_pop_front(cb_in, block);
    }
}
