// Element-wise operations on two tiles, face by face.
#pragma once

#include "math/common.h"

namespace tilesim::llk::math {

// A multiplication above LoFi passes over each face once for each fidelity phase.
template <EltwiseBinaryType operation>
constexpr bool has_phases = operation == ELWMUL&& fidelity_phases > 1;

template <EltwiseBinaryType operation>
ALWI constexpr uint32_t combine(uint32_t modifier, bool accumulate = false, uint32_t banks = p_setrwc::CLR_NONE) {
    if constexpr (operation == ELWADD) {
        return TT_OP_ELWADD(banks, accumulate, p_elwise::SRCB_NO_BCAST, modifier, 0);
    } else if constexpr (operation == ELWSUB) {
        return TT_OP_ELWSUB(banks, accumulate, p_elwise::SRCB_NO_BCAST, modifier, 0);
    } else {
        return TT_OP_ELWMUL(banks, 0, p_elwise::SRCB_NO_BCAST, modifier, 0);
    }
}

template <EltwiseBinaryType operation>
ALWI void init_binary(bool accumulate) {
    constexpr uint32_t next_block = ADDR_MOD_0, next_phase = ADDR_MOD_2, next_face = ADDR_MOD_3;
    constexpr Step restart = {.to_zero = true};
    set_address_modifier(next_block, {.a = {block_rows}, .b = {block_rows}, .dst = {block_rows}});
    if constexpr (has_phases<operation>) {
        set_address_modifier(next_phase, {.a = restart, .b = restart, .dst = {.from_mark = true}, .next_phase = 1});
        set_address_modifier(
            next_face,
            {.a = restart, .b = restart, .dst = {.rows = block_rows, .set_mark = true}, .first_phase = true});
        program_loops({.outer = fidelity_phases,
                       .inner = face_rows / block_rows,
                       .body = combine<operation>(next_block),
                       .inner_last = combine<operation>(next_phase),
                       .outer_last = combine<operation>(next_face, false, p_setrwc::CLR_AB)});
    } else {
        program_loops({.outer = faces_per_tile,
                       .inner = face_rows / block_rows,
                       .body = combine<operation>(next_block, accumulate),
                       .after = release(p_setrwc::CLR_AB, p_setrwc::SET_AB)});
    }
    finish_init();
}

template <EltwiseBinaryType operation>
ALWI void binary(uint32_t slot) {
    run_tile(slot, has_phases<operation> ? faces_per_tile : 1);
}

}  // namespace tilesim::llk::math
