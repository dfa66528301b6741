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
    issue(TT_OP_ZEROACC(full_sync ? p_zeroacc::CLR_ALL : p_zeroacc::CLR_HALF, wide_dst, 0, ADDR_MOD_1, dst_half()));
    TTI_SEMGET(semaphore::t6_sem(semaphore::MATH_PACK));
    if constexpr (!full_sync) {
        use_other_dst_half();
        select_dst_half();
    }
}

ALWI constexpr uint32_t go_to_slot(uint32_t slot) {
    return TT_OP_SETADC(p_setadc::PAC, p_setadc::CH_0, p_setadc::SET_W, slot);
}

ALWI void point_at(uint32_t address) {
    constexpr uint32_t new_address = 1U << 31;
    load_gpr(gpr::output_address, address | new_address);
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::THCON);
    store_gpr_to_config(gpr::output_address, THCON_SEC0_REG1_L1_Dest_addr_ADDR32);
    TTI_DMANOP;
}

ALWI void tile(uint32_t slot, uint32_t cb, uint32_t page) {
    issue(go_to_slot(slot));
    point_at(tile_address(cb, page));
    run_loops();
    TTI_SETADCZW(p_setadc::PAC, 0, 0, 0, 0, 0b0101);
}

}  // namespace tilesim::llk::pack
