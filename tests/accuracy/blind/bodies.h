// The Tensix instruction sequences of the blind rows, which tensix/loops.cpp times.
#pragma once

#include "tests/accuracy/tensix/loop_bodies.h"

namespace probe {

// A blind row's body has this number plus the row's.
constexpr uint32_t first_blind_body = 100;

constexpr uint32_t flip = reset(0, both_banks);

constexpr uint32_t give_cleared_bank(uint32_t unpacker) { return TT_OP_UNPACR_NOP(unpacker, 0, 0, 1, 0, 1, 0, 0, 1); }

constexpr Sequence hand_overs(uint32_t products_per_bank, uint32_t rank) {
    return rank == 0 ? times(4, products(8, products_per_bank), flip)
                     : times(4, give_cleared_bank(0), give_cleared_bank(1));
}

constexpr Sequence phases_outermost(uint32_t phases) {
    return each(phases, [=](uint32_t phase) {
        return products(8, 7) + mvmul(56, phase + 1 == phases ? first_phase : next_phase);
    });
}

constexpr Sequence blind_body(uint32_t row, uint32_t rank) {
    switch (row) {
        case 5: return each(24, [](uint32_t i) { return TT_OP_ELWADD(0, 1, 0, stay, i % 2 * 8); });
        case 6: return each(16, [](uint32_t i) { return TT_OP_ELWADD(0, 0, 0, stay, i % 8 * 8); });
        case 7: return phases_outermost(4);
        case 9: return each(16, [](uint32_t i) { return TT_OP_SFPMAD(i % 4, 10, 9, i % 4, 0); });
        case 17: return write_then_load(elwmul(0), 0);
        case 18: return times(4, store(0), mvmul(0));
        case 19: return times(4, store(upper_half), mvmul(0));
        case 20: return times(2, nop);
        case 21: return each(16, [](uint32_t i) { return join(mvmul(i % 8 * 8), flip); });
        case 22: return hand_overs(1, rank);
        case 23: return hand_overs(4, rank);
        default: return {};
    }
}

inline void prepare_blind_row(uint32_t row) {
    if (row == 6) {
        tilesim::llk::math::set_wide_dst(false);
    } else if (row == 22 || row == 23) {
        TTI_SETC16(CLR_DVALID_SrcA_Disable_ADDR32, 0);
    }
}

}  // namespace probe
