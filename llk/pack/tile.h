// Packs tiles from Dst, and takes Dst over from math and gives it back.
#pragma once

#include "core/buffers.h"
#include "pack/configure.h"

namespace tilesim::llk::pack {

ALWI void wait_for_dst() {
    TTI_SEMWAIT(p_stall::STALL_TDMA, semaphore::t6_sem(semaphore::MATH_PACK), p_stall::STALL_ON_ZERO);
}

// Math finds Dst empty: the rows are marked invalid, and so read as zero.
ALWI void release_dst() {
    TTI_STALLWAIT(p_stall::STALL_MATH, p_stall::PACK);
    issue(chip::clear_dst(full_sync ? p_zeroacc::CLR_ALL : p_zeroacc::CLR_HALF, wide_dst, ADDR_MOD_1, dst_half()));
    TTI_SEMGET(semaphore::t6_sem(semaphore::MATH_PACK));
    if constexpr (!full_sync) {
        use_other_dst_half();
        select_dst_half();
    }
}

ALWI void tile(uint32_t slot, uint32_t cb, uint32_t page) {
    issue(go_to_slot(slot));
    point_at(tile_address(cb, page));
    run_tile();
}

}  // namespace tilesim::llk::pack
