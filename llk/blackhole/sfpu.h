// The steps that Blackhole's vector unit does in its own way.
#pragma once

#include "core/tensix.h"

namespace tilesim::llk::sfpu {

// Goes between a multiply-add and an instruction that reads its result. Here the hardware waits by itself.
ALWI void await_result() {}

// Brings the address modifiers from ADDR_MOD_4 on within reach, or those before again.
ALWI void use_last_modifiers(bool /*on*/) {}

ALWI void subtract(uint32_t from, uint32_t amount, uint32_t to) {
    constexpr uint32_t negate_addend = 2;
    issue(TT_OP_SFPADD(p_sfpu::LCONST_1, from, amount, to, negate_addend));
}

// Of `value` and its truncation toward zero, keeps the lanes enabled in which the second is greater.
ALWI void keep_lanes_rounded_up(uint32_t value, uint32_t truncated, uint32_t /*spare*/) {
    constexpr uint32_t keep_greater_lanes = 1;
    issue(TT_OP_SFPGT(0, value, truncated, keep_greater_lanes));
}

}  // namespace tilesim::llk::sfpu
