// exp(x) is 2^n * 2^f, where n is the integer nearest to x * log2(e). A polynomial gives 2^f.
#pragma once

#include "sfpu/common.h"

namespace tilesim::llk::sfpu {

ALWI void set_constant(uint32_t lreg, float value) {
    load_float(LREG0, value);
    issue(TT_OP_SFPCONFIG(0, lreg, 0));
}

constexpr uint32_t log2_e = LREG12, rounder = LREG13, linear_term = LREG14;

ALWI void init_exp() {
    set_constant(log2_e, 1.44269504F);
    set_constant(rounder, 0x1.8p23F + 127);  // adding this leaves n's biased exponent in the low bits
    set_constant(linear_term, 0.693146856F);
}

// A least-squares fit of the relative error, for f from -0.5 to 0.5.
ALWI void load_higher_terms() {
    load_float(LREG4, 0.240222379F);
    load_float(LREG5, 0.0555089306F);
    load_float(LREG6, 0.00967170722F);
    load_float(LREG7, 0.00132186773F);
}

ALWI void multiply_add(uint32_t a, uint32_t b, uint32_t addend, uint32_t to) {
    issue(TT_OP_SFPMAD(a, b, addend, to, 0));
    await_result();
}

// The swaps clamp the power to the range of an exponent.
ALWI void exp() {
    constexpr uint32_t power = LREG0, sum = LREG1, scale = LREG2, spare = LREG3;
    constexpr uint32_t minus_127 = 0xC2FE, plus_128 = 0x4300, smaller_to_last = 1, by_immediate = 1;
    TTI_SFPMUL(power, log2_e, LCONST_0, power, 0);
    TTI_SFPLOADI(spare, 0, minus_127);
    TTI_SFPSWAP(0, power, spare, smaller_to_last);
    TTI_SFPLOADI(spare, 0, plus_128);
    TTI_SFPSWAP(0, spare, power, smaller_to_last);
    TTI_SFPADD(LCONST_1, power, rounder, scale, 0);
    await_result();
    subtract(scale, rounder, spare);
    await_result();
    subtract(power, spare, power);
    TTI_SFPSHFT(23, 0, scale, by_immediate);
    multiply_add(LREG7, power, LREG6, sum);
    multiply_add(sum, power, LREG5, sum);
    multiply_add(sum, power, LREG4, sum);
    multiply_add(sum, power, linear_term, sum);
    multiply_add(sum, power, LCONST_1, sum);
    TTI_SFPMUL(sum, scale, LCONST_0, sum, 0);
    await_result();
    if constexpr (!wide_dst) {  // a store would truncate
        constexpr uint32_t to_bf16 = 1;
        TTI_SFP_STOCH_RND(0, 0, sum, sum, sum, to_bf16);
    }
}

}  // namespace tilesim::llk::sfpu
