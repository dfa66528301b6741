// Three functions for the vector unit that the bundled API lacks. Each turns LREG0 into LREG1.
#pragma once

#include "sfpu/common.h"

namespace functions {

using namespace tilesim::llk::sfpu;

constexpr uint32_t x = LREG0, y = LREG1, spare = LREG2;
constexpr uint32_t root_guess = LREG4, three_halves = LREG5, sixth = LREG6, half = LREG7;

ALWI void load_constants() {
    load_bits(root_guess, 0x5F3759DF);
    load_float(three_halves, 1.5F);
    load_float(sixth, 1.0F / 6);
    load_float(half, 0.5F);
}

// x, or x / 8 where x is negative.
ALWI void leaky_relu() {
    constexpr uint32_t if_negative = 0, eighth = 0x3E00;
    TTI_SFPMOV(0, x, y, 0);
    TTI_SFPSETCC(0, x, 0, if_negative);
    TTI_SFPMULI(eighth, y, 0);
    await_result();
    enable_all_lanes();
}

// x * clamp(x / 6 + 1 / 2, 0, 1).
ALWI void hardswish() {
    constexpr uint32_t smaller_to_last = 1, one = 0x3F80;
    TTI_SFPMAD(x, sixth, half, y, 0);
    TTI_SFPLOADI(spare, 0, 0);
    TTI_SFPSWAP(0, y, spare, smaller_to_last);
    TTI_SFPLOADI(spare, 0, one);
    TTI_SFPSWAP(0, spare, y, smaller_to_last);
    TTI_SFPMUL(x, y, LCONST_0, y, 0);
    await_result();
}

// 1 / sqrt(|x|): a guess from the halved exponent, and two steps of Newton's method.
ALWI void rsqrt() {
    constexpr uint32_t right_by_one = 0xFFF, by_immediate = 1, subtract_without_flags = 6, minus_half = 0xBF00;
    TTI_SFPABS(0, x, x, 1);
    TTI_SFPMOV(0, x, y, 0);
    TTI_SFPSHFT(right_by_one, 0, y, by_immediate);
    TTI_SFPMULI(minus_half, x, 0);
    TTI_SFPIADD(0, root_guess, y, subtract_without_flags);
#pragma GCC unroll 2
    for (uint32_t step = 0; step < 2; ++step) {
        TTI_SFPMUL(x, y, LCONST_0, spare, 0);
        await_result();
        TTI_SFPMAD(spare, y, three_halves, spare, 0);
        await_result();
        TTI_SFPMUL(spare, y, LCONST_0, y, 0);
        await_result();
    }
}

}  // namespace functions
