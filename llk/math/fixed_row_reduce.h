// The corrected row reduce. It never moves half a datum.
#pragma once

#include "math/reduce.h"

namespace tilesim::llk::math {

// A sum multiplies the data, in SrcB, by the transposed scaler, in SrcA. That leaves it in column 0 of Dst at full
// precision. The operands have changed sides, so the phases run 0, 2, 1, 3: each fidelity then takes in the data's
// low bits as early as pooling does.
ALWI void init_row_sum() {
    constexpr uint32_t stay = ADDR_MOD_0, add_two = ADDR_MOD_1, add_three = ADDR_MOD_2, first_phase = ADDR_MOD_3;
    constexpr Step restart = {.to_zero = true};
    set_address_modifier(stay, {.b = {block_rows}});
    set_address_modifier(add_two, {.b = restart, .next_phase = 2});
    set_address_modifier(add_three, {.b = restart, .next_phase = 3});
    set_address_modifier(first_phase, {.b = restart, .first_phase = true});

    record(0, 2 * fidelity_phases);
#pragma GCC unroll 4
    for (uint32_t pass = 1; pass <= fidelity_phases; ++pass) {
        TTI_MVMUL(p_setrwc::CLR_NONE, 0, stay, 0);
        if (pass == fidelity_phases) {
            TTI_MVMUL(p_setrwc::CLR_AB, 0, first_phase, block_rows);
        } else {
            issue(TT_OP_MVMUL(p_setrwc::CLR_NONE, 0, pass == 2 ? add_three : add_two, block_rows));
        }
    }
    program_loops({.inner = 2, .body = replay(0, 2 * fidelity_phases)});
    finish_init();
}

ALWI void sum_rows(uint32_t slot) {
    select_slot(slot);
    run_loops();
    select_slot(slot, 2 * face_rows);
    run_loops();
}

// A maximum has no more bits than its Src register, so one transposition carries it. Either way, one
// operand's format sets the precision of both, and must not cut the other's Tf32.
template <PoolType pool>
ALWI void fixed_row_reduce(uint32_t cb, uint32_t cb_scaler, uint32_t slot) {
    // Tags follow the operands when those change sides, so with them only a narrow scaler does harm.
    const bool has_tf32_data = unpack_register_format(cb) == DataFormat::Tf32;
    const bool has_tf32_scaler = unpack_register_format(cb_scaler) == DataFormat::Tf32;
    const bool would_cut = chip::tags_banks ? has_tf32_data && !has_tf32_scaler : has_tf32_data != has_tf32_scaler;
    if (would_cut) {
        force_format(DataFormat::Tf32);
    }
    if constexpr (pool == MAX) {
        reduce<MAX, REDUCE_ROW, false>(slot);
    } else {
        sum_rows(slot);
    }
    if (would_cut) {
        restore_formats();
    }
}

}  // namespace tilesim::llk::math
