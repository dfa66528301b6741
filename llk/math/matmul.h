// Dst += SrcB x SrcA, for whole tiles. Faces 0 to 3 of each operand lie at rows 0, 16, 32 and 48.
#pragma once

#include "math/common.h"

namespace tilesim::llk::math {

// Where the last four modifiers are out of reach, the first instruction switches to them, and the second back.
constexpr uint32_t next_block_and_switch = ADDR_MOD_3;

ALWI void multiply_face(uint32_t then) {
    issue(TT_OP_MVMUL(p_setrwc::CLR_NONE, 0, then < chip::modifiers_in_reach ? ADDR_MOD_0 : next_block_and_switch, 0));
    issue(TT_OP_MVMUL(p_setrwc::CLR_NONE, 0, then % chip::modifiers_in_reach, 0));
}

// One pass adds B0 A0, B0 A1, B2 A0 and B2 A1 to the four faces of Dst, and then B1 A2, B1 A3, B3 A2 and B3 A3.
// Transposing A swaps its faces 1 and 2; the unpacker has transposed each of them.
ALWI void init_matmul(bool transpose_a) {
    constexpr uint32_t go_right = ADDR_MOD_1, go_down = ADDR_MOD_2, second_terms = ADDR_MOD_4, next_phase = ADDR_MOD_5;
    constexpr uint32_t replay_slot = 16, pass_length = 16;
    constexpr Step back = {.from_mark = true}, restart = {.to_zero = true};
    constexpr bool switches = next_phase >= chip::modifiers_in_reach;
    const uint32_t a_right = transpose_a ? 2 * face_rows : face_rows;
    const uint32_t a_down = transpose_a ? face_rows : 2 * face_rows;

    set_address_modifier(ADDR_MOD_0, {.b = {block_rows}, .dst = {block_rows}});
    set_address_modifier(go_right, {.a = {a_right}, .b = back, .dst = {block_rows}});
    set_address_modifier(go_down, {.a = back, .b = {2 * face_rows, true}, .dst = {block_rows}});
    // SrcB's counter wraps at 64, so this takes it from face 2 to face 1.
    set_address_modifier(second_terms,
                         {.a = {a_down, true}, .b = {3 * face_rows, true}, .dst = back, .other_four = switches});
    set_address_modifier(next_phase,
                         {.a = restart, .b = restart, .dst = restart, .next_phase = 1, .other_four = switches});
    if constexpr (switches) {
        set_address_modifier(next_block_and_switch, {.b = {block_rows}, .dst = {block_rows}, .other_four = true});
    }

    record(replay_slot, pass_length);
#pragma GCC unroll 2
    for (uint32_t terms = 0; terms < 2; ++terms) {
        multiply_face(go_right);
        multiply_face(go_down);
        multiply_face(go_right);
        multiply_face(terms == 0 ? second_terms : next_phase);
    }
    program_loops({.inner = fidelity_phases,
                   .body = replay(replay_slot, pass_length),
                   .after = release(p_setrwc::CLR_AB, p_setrwc::SET_ABD_F)});
    finish_init();
}

ALWI void matmul(uint32_t slot) {
    select_slot(slot);
    run_loops();
}

}  // namespace tilesim::llk::math
