// Copies and broadcasts from the Src registers to Dst.
#pragma once

#include "math/common.h"

namespace tilesim::llk::math {

// A 32-bit Dst is written by adding the zeros in the other Src register. Only UInt16 would not survive that.
ALWI void init_copy(uint32_t cb, uint32_t banks = faces_per_tile) {
    const bool adds = wide_dst && !(job_has(set_of(DataFormat::UInt16)) && buffer_format(cb) == DataFormat::UInt16);
    set_address_modifier(ADDR_MOD_2, {.a = {block_rows}, .dst = {block_rows}});
    program_loops({.outer = banks,
                   .inner = tile_rows / banks / block_rows,
                   .body = adds ? TT_OP_ELWADD(0, 0, p_elwise::SRCB_NO_BCAST, ADDR_MOD_2, 0)
                                : TT_OP_MOVA2D(0, 0, ADDR_MOD_2, p_mova2d::MOV_8_ROWS, 0),
                   .after = release(p_setrwc::CLR_AB, p_setrwc::SET_AB)});
    finish_init();
}

// Writes eight rows of Dst from SrcB.
template <BroadcastType type>
ALWI constexpr uint32_t spread_block(uint32_t modifier, uint32_t dst_row) {
    if constexpr (wide_dst || type == COL) {
        constexpr uint32_t mode = type == COL   ? p_elwise::SRCB_BCAST_COL
                                  : type == ROW ? p_elwise::SRCB_BCAST_ROW
                                                : p_elwise::SRCB_BCAST_ALL;
        return TT_OP_ELWADD(0, 0, mode, modifier, dst_row);
    } else {
        constexpr uint32_t mode = type == ROW ? p_movb2d::MOV_8_ROW_BRCST : p_movb2d::MOV_8_ROW_BRCST_D0_BRCST;
        return TT_OP_MOVB2D(0, 0, modifier, mode, dst_row);
    }
}

// Each SrcB bank is spread over two faces, side by side for a column and one above the other for a row.
// A scalar's only bank serves all four.
template <BroadcastType type>
ALWI void init_broadcast() {
    constexpr uint32_t twin_face = type == COL ? face_rows : 2 * face_rows;
    set_address_modifier(ADDR_MOD_0, {});
    set_address_modifier(ADDR_MOD_2, {.b = {type == COL ? block_rows : 0}, .dst = {block_rows}});
    set_address_modifier(ADDR_MOD_3, {.b = {.to_zero = true}, .dst = {block_rows + (type == COL ? face_rows : 0)}});
    program_loops({.outer = type == SCALAR ? 1 : 2,
                   .inner = type == SCALAR ? 4 : 2,
                   .body = spread_block<type>(ADDR_MOD_0, twin_face),
                   .body2 = spread_block<type>(ADDR_MOD_2, 0),
                   .inner_last = spread_block<type>(ADDR_MOD_3, 0),
                   .after = release(p_setrwc::CLR_B, p_setrwc::SET_B)});
    finish_init();
}

ALWI void broadcast(uint32_t slot) {
    select_slot(slot);
    run_loops();
    // Moves from SrcB do not wait for the zeros in SrcA, which must have arrived before they are released.
    TTI_STALLWAIT(p_stall::STALL_MATH, p_stall::SRCA_VLD);
    issue(release(p_setrwc::CLR_A, p_setrwc::SET_ABD));
}

}  // namespace tilesim::llk::math
