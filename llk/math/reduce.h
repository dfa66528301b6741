// Reductions by pooling, instruction for instruction as the vendor shipped them in April 2026.
// That includes their faults: see transpose_in_halves and clears_wide_row.
#pragma once

#include "math/common.h"

namespace tilesim::llk::math {

namespace pooling {
constexpr uint32_t stay = ADDR_MOD_0, next_row = ADDR_MOD_1, next_block = ADDR_MOD_2, next_phase = ADDR_MOD_3;
constexpr uint32_t scratch = 16;     // the SrcB rows that TRNSPSRCB works on
constexpr uint32_t partial_row = 4;  // where a scalar reduction keeps its column results
}  // namespace pooling

ALWI constexpr uint32_t sum_columns(uint32_t modifier, uint32_t dst_row, uint32_t banks = p_setrwc::CLR_NONE) {
    return TT_OP_GAPOOL(banks, p_gpool::DIM_16X16, modifier, p_gpool::INDEX_DIS, dst_row);
}

template <ReduceDim dim>
ALWI void init_reduce() {
    set_address_modifier(pooling::stay, {.first_phase = true});
    set_address_modifier(pooling::next_row, {.b = {1}, .dst = {1}});
    set_address_modifier(pooling::next_block, {.b = {block_rows}, .dst = {block_rows}});
    if constexpr (fidelity_phases > 1) {
        constexpr uint32_t dst_row = dim == REDUCE_SCALAR ? pooling::partial_row : 0;
        set_address_modifier(pooling::next_phase, {.next_phase = 1});
        program_loops({.inner = fidelity_phases,
                       .body = sum_columns(pooling::next_phase, dst_row),
                       .inner_last = sum_columns(pooling::stay, dst_row)});
    }
    finish_init();
}

// Folds the columns of the face in SrcA into one row of Dst.
template <PoolType pool>
ALWI void pool_face(uint32_t banks, uint32_t dst_row = 0) {
    if constexpr (pool == MAX) {
        issue(TT_OP_GMPOOL(banks, p_gpool::DIM_16X16, pooling::stay, p_gpool::INDEX_DIS, dst_row));
    } else if constexpr (fidelity_phases == 1) {
        issue(sum_columns(pooling::stay, dst_row, banks));
    } else {
        run_loops();
        if (banks != p_setrwc::CLR_NONE) {
            issue(TT_OP_CLEARDVALID(banks, 0));
        }
    }
}

ALWI void skip_dst_block(uint32_t banks = p_setrwc::CLR_NONE, uint32_t counters = p_setrwc::SET_D) {
    issue(TT_OP_SETRWC(banks, p_setrwc::CR_D, block_rows, 0, 0, counters));
}

ALWI void rewind_sources() { TTI_SETRWC(p_setrwc::CLR_NONE, p_setrwc::CR_D, 0, 0, 0, p_setrwc::SET_AB); }

ALWI void fetch_pooled_row(uint32_t half, uint32_t dst_row = 0) {
    issue(TT_OP_MOVD2B(half, pooling::scratch, pooling::stay, p_movd2b::MOV_1_ROW, dst_row));
}

// Turns the pooled row into column 0 of the scratch rows. The row is fetched again on top, so that it survives in
// Dst for the next tile to pool into.
ALWI void turn_pooled_row(uint32_t half) {
    fetch_pooled_row(half);
    TTI_TRNSPSRCB;
    fetch_pooled_row(half);
}

// Keeps Tf32 precision at most.
ALWI void transpose_by_adding() {
    rewind_sources();
    turn_pooled_row(p_mov::DEST_NORM);
    TTI_SETRWC(p_setrwc::CLR_NONE, p_setrwc::CR_B, 0, block_rows, 0, p_setrwc::SET_B);
    TTI_SETRWC(p_setrwc::CLR_NONE, p_setrwc::CR_B, 0, block_rows, 0, p_setrwc::SET_B);
    TTI_ZEROSRC(0, 1, 0, p_zerosrc::CLR_A);
    TTI_ELWADD(0, 0, p_elwise::SRCB_NO_BCAST, pooling::next_block, 0);
    TTI_ELWADD(0, 0, p_elwise::SRCB_NO_BCAST, pooling::next_block, 0);
}

ALWI void transpose_half(uint32_t half) {
    turn_pooled_row(half);
#pragma GCC unroll 4
    for (uint32_t row = 0; row < face_rows; row += 4) {
        issue(TT_OP_MOVB2D(half, pooling::scratch + row, pooling::stay, p_movb2d::MOV_4_ROWS, row));
    }
}

// Meant to keep all 32 bits. But in Tf32 style the second pass overwrites the first (erratum TEN-4245). Blackhole's
// moves take that style from the scaler's bank. Wormhole's take it from SrcA's format, which reduce_init switches.
ALWI void transpose_in_halves() {
    if constexpr (chip::wide_dst_widens_moves) {
        set_wide_dst(false);
    }
    transpose_half(p_mov::DEST_NORM);
    transpose_half(p_mov::DEST_32B_LOW);
    if constexpr (chip::wide_dst_widens_moves) {
        set_wide_dst(true);
    }
}

template <PoolType pool, bool in_halves>
ALWI void reduce_two_faces_to_column() {
    pool_face<pool>(p_setrwc::CLR_AB);
    pool_face<pool>(p_setrwc::CLR_NONE);
    if constexpr (in_halves) {
        transpose_in_halves();
    } else {
        transpose_by_adding();
    }
}

// The steps count from the Dst counter's mark, which the transposition leaves alone.
template <PoolType pool, bool in_halves>
ALWI void reduce_rows() {
    reduce_two_faces_to_column<pool, in_halves>();
    skip_dst_block();
    skip_dst_block();
    skip_dst_block();
    skip_dst_block(p_setrwc::CLR_AB, p_setrwc::SET_BD);
    reduce_two_faces_to_column<pool, in_halves>();
    issue(release(p_setrwc::CLR_AB, p_setrwc::SET_BD));
}

template <PoolType pool>
ALWI void reduce_two_faces_to_row() {
    pool_face<pool>(p_setrwc::CLR_NONE);
    skip_dst_block();
    skip_dst_block(p_setrwc::CLR_AB);
    pool_face<pool>(p_setrwc::CLR_NONE);
    issue(release(p_setrwc::CLR_AB, p_setrwc::SET_AD));
}

// On Blackhole the vendor clears the column results as a 16-bit row. In a 32-bit Dst that is right in slot 0 only.
constexpr bool clears_wide_row = TILESIM_SWITCH(LLK_FIXED_SCALAR_REDUCE) && wide_dst;

ALWI void reset_source_gates() { TTI_GATESRCRST(1, 1); }

// Pools the four faces into one row, sends that through SrcB to SrcA as a column, and pools once more.
template <PoolType pool>
ALWI void reduce_to_scalar() {
#pragma GCC unroll 4
    for (uint32_t face = 1; face <= faces_per_tile; ++face) {
        pool_face<pool>(face < faces_per_tile ? p_setrwc::CLR_AB : p_setrwc::CLR_NONE, pooling::partial_row);
    }
    rewind_sources();
    fetch_pooled_row(p_mov::DEST_NORM, pooling::partial_row);
    reset_source_gates();
    TTI_TRNSPSRCB;
    reset_source_gates();
#pragma GCC unroll 4
    for (uint32_t row = 0; row < face_rows; row += 4) {
        issue(TT_OP_MOVB2A(row, pooling::stay, p_movb2a::MOV_4_ROWS, pooling::scratch + row));
    }
    reset_source_gates();
    issue(chip::clear_dst(p_zeroacc::CLR_SPECIFIC, clears_wide_row, pooling::stay, pooling::partial_row));
    if constexpr (pool == MAX) {
        pool_face<pool>(p_setrwc::CLR_AB);
    } else {
#pragma GCC unroll 4
        for (uint32_t phase = 1; phase < fidelity_phases; ++phase) {
            issue(sum_columns(pooling::next_phase, 0));
        }
        issue(sum_columns(pooling::stay, 0, p_setrwc::CLR_AB));
    }
}

template <PoolType pool, ReduceDim dim, bool full_fp32>
ALWI void reduce(uint32_t slot) {
    select_slot(slot);
    if constexpr (dim == REDUCE_ROW) {
        reduce_rows<pool, full_fp32>();
    } else if constexpr (dim == REDUCE_COL) {
        reduce_two_faces_to_row<pool>();
        reduce_two_faces_to_row<pool>();
    } else {
        reduce_to_scalar<pool>();
    }
}

}  // namespace tilesim::llk::math
