// The steps that Wormhole's vector unit does in its own way. blackhole/sfpu.h explains the names.
#pragma once

#include "core/tensix.h"

namespace tilesim::llk::sfpu {

ALWI void await_result() { TTI_SFPNOP; }

ALWI void use_last_modifiers(bool on) { issue(TT_OP_SETC16(ADDR_MOD_SET_Base_ADDR32, on)); }

ALWI void subtract(uint32_t from, uint32_t amount, uint32_t to) {
    issue(TT_OP_SFPMAD(p_sfpu::LCONST_neg1, amount, from, to, 0));
}

// Those are the negative lanes that lost a bit.
ALWI void keep_lanes_rounded_up(uint32_t value, uint32_t truncated, uint32_t spare) {
    constexpr uint32_t keep_negative_lanes = 0, keep_lanes_not_zero = 2;
    issue(TT_OP_SFPMOV(0, value, spare, 0));
    issue(TT_OP_SFPXOR(0, truncated, spare, 0));
    issue(TT_OP_SFPSETCC(0, spare, 0, keep_lanes_not_zero));
    issue(TT_OP_SFPSETCC(0, value, 0, keep_negative_lanes));
}

}  // namespace tilesim::llk::sfpu
