// Tiles that are unpacked straight to Dst, and their rearrangement there with all 32 bits kept.
// SrcB is too narrow for that, so each datum passes through it in two halves.
#pragma once

#include "math/common.h"

namespace tilesim::llk::math {

ALWI void init_direct() {
    set_address_modifier(ADDR_MOD_0, {});
    finish_init();
}

// Waits while unpack::tile_to_dst writes the slot.
ALWI void lend_dst(uint32_t slot) {
    post_when_idle(semaphore::t6_sem(semaphore::MATH_DONE));
    take(semaphore::UNPACK_TO_DEST);
    select_slot(slot);
    adopt_unpacked_slot(slot);
}

// Only SrcB rows 16 to 31 can be transposed.
constexpr uint32_t lower_scratch = 0, upper_scratch = 16;

ALWI void begin_half_moves() {
    if constexpr (chip::wide_dst_widens_moves) {  // so the 32-bit mode will be off at times
        drain();
        set_debug_bit_11(true);
    }
    force_format(DataFormat::Float16_b);
    write_field(TENSIX_FIELD(ALU_ACC_CTRL_Zero_Flag_disabled_src), 1);
    TTI_STALLWAIT(p_stall::STALL_MATH, p_stall::SRCB_VLD);
}

ALWI void end_half_moves() {
    issue(release(p_setrwc::CLR_B, p_setrwc::SET_ABD));
    restore_formats();
    write_field(TENSIX_FIELD(ALU_ACC_CTRL_Zero_Flag_disabled_src), 0);
    post_when_idle(semaphore::t6_sem(semaphore::MATH_DONE));
    if constexpr (chip::wide_dst_widens_moves) {
        drain();
        set_debug_bit_11(false);
    }
}

ALWI void load_halves(uint32_t half, uint32_t scratch, uint32_t face, uint32_t rows = face_rows) {
#pragma GCC unroll 4
    for (uint32_t row = 0; row < rows; row += 4) {
        issue(TT_OP_MOVD2B(half, scratch + row, ADDR_MOD_0, p_movd2b::MOV_4_ROWS, face * face_rows + row));
    }
}

// A high half is written as a whole 32-bit datum, so it goes first. One of the two needs the moves' width switched.
template <BroadcastType type = NONE>
ALWI void store_halves(uint32_t half, uint32_t scratch, uint32_t face) {
    constexpr bool one_source_row = type == ROW || type == SCALAR;
    constexpr uint32_t mode = (one_source_row ? p_movb2d::MOV_8_ROW_BRCST : p_movb2d::MOV_4_ROWS) |
                              (type == COL || type == SCALAR ? p_movb2d::MOV_1_ROW_D0_BRCST : 0);
    const bool is_wide = half == p_mov::DEST_NORM;
    if (is_wide != chip::wide_dst_widens_moves) {
        wait_before_configuring();
        set_wide_moves(is_wide);
    }
#pragma GCC unroll 4
    for (uint32_t row = 0; row < face_rows; row += one_source_row ? 8 : 4) {
        issue(TT_OP_MOVB2D(half, scratch + (one_source_row ? 0 : row), ADDR_MOD_0, mode, face * face_rows + row));
    }
    if (is_wide != chip::wide_dst_widens_moves) {
        wait_before_configuring();
        set_wide_moves(!is_wide);
    }
}

template <BroadcastType type = NONE>
ALWI void store_face(uint32_t face) {
    store_halves<type>(p_mov::DEST_NORM, upper_scratch, face);
    store_halves<type>(p_mov::DEST_32B_LOW, lower_scratch, face);
}

template <BroadcastType type>
ALWI void broadcast_in_dst() {
    constexpr uint32_t source_bits = type == COL ? 0b10 : type == ROW ? 0b01 : 0;
    constexpr uint32_t source_rows = type == COL ? face_rows : 1;
    begin_half_moves();
    for (uint32_t face = 0; face < faces_per_tile; ++face) {
        load_halves(p_mov::DEST_NORM, upper_scratch, face & source_bits, source_rows);
        load_halves(p_mov::DEST_32B_LOW, lower_scratch, face & source_bits, source_rows);
        store_face<type>(face);
    }
    end_half_moves();
}

// The low halves are transposed first, and parked in Dst to make room for the high halves.
ALWI void transpose_halves() {
    for (uint32_t face = 0; face < faces_per_tile; ++face) {
        load_halves(p_mov::DEST_32B_LOW, upper_scratch, face);
        TTI_TRNSPSRCB;
        store_halves(p_mov::DEST_32B_LOW, upper_scratch, face);
        load_halves(p_mov::DEST_32B_LOW, lower_scratch, face);
        load_halves(p_mov::DEST_NORM, upper_scratch, face);
        TTI_TRNSPSRCB;
        store_face(face);
    }
}

ALWI void transpose_faces_in_dst() {
    begin_half_moves();
    transpose_halves();
    end_half_moves();
}

}  // namespace tilesim::llk::math
