#pragma once

#include "sfpu/common.h"

namespace tilesim::llk::sfpu {

// Masks off the mantissa bits that lie behind the binary point.
ALWI void truncate() {
    constexpr uint32_t mask = LREG1, count = LREG2, mantissa_bits = LREG3;
    constexpr uint32_t as_high_half = 0, as_signed = 4, and_keep_lanes_not_negative = 10;
    TTI_SFPLOADI(mask, as_high_half, 0x8000);
    TTI_SFPLOADI(mantissa_bits, as_signed, 23);
    TTI_SFPEXEXP(0, LREG0, count, and_keep_lanes_not_negative);
    TTI_SFPLOADI(mask, as_signed, 0xFFFF);
    TTI_SFPIADD(0, mantissa_bits, count, and_keep_lanes_not_negative);  // this mode subtracts, too
    TTI_SFPSHFT(0, count, mask, 0);
    enable_all_lanes();
    TTI_SFPAND(0, LREG0, mask, 0);
}

ALWI void floor() {
    truncate();
    keep_lanes_rounded_up(LREG0, LREG1, LREG2);
    TTI_SFPADD(LCONST_1, LREG1, LCONST_neg1, LREG1, 0);
    enable_all_lanes();
}

}  // namespace tilesim::llk::sfpu
