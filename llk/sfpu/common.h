// Runs the vector unit over a tile in Dst, 32 datums at a time.
#pragma once

#include "math/common.h"

#ifdef ARCH_WORMHOLE
#include "wormhole/sfpu.h"
#else
#include "blackhole/sfpu.h"
#endif

namespace tilesim::llk::sfpu {

using namespace p_sfpu;

// As instructions name them after use_last_modifiers(true).
constexpr uint32_t stay = ADDR_MOD_7 % chip::modifiers_in_reach, next_lanes = ADDR_MOD_6 % chip::modifiers_in_reach;

// Mode 0 follows SrcB's configured format, which nothing sets where the banks carry their own.
constexpr uint32_t dst_mode = !wide_dst && narrow_dst_format == DataFormat::Float16 ? 1 : 0;

ALWI void init() {
    math::set_address_modifier(ADDR_MOD_7, {});
    math::set_address_modifier(ADDR_MOD_6, {.dst = {2}});
    TTI_SFPENCC(3, 0, 0, 10);  // predication on, and every lane enabled
}

ALWI void restore_minus_one() { TTI_SFPCONFIG(0, LCONST_neg1, 1); }

ALWI void enable_all_lanes() { TTI_SFPENCC(0, 0, 0, 0); }

ALWI void load_bits(uint32_t lreg, uint32_t bits) {
    constexpr uint32_t high_half = 8, low_half = 10;
    issue(TT_OP_SFPLOADI(lreg, high_half, bits >> 16));
    issue(TT_OP_SFPLOADI(lreg, low_half, bits & 0xFFFF));
}

ALWI void load_float(uint32_t lreg, float value) { load_bits(lreg, __builtin_bit_cast(uint32_t, value)); }

// `compute` turns LREG0 into LREG1.
template <void (*compute)()>
ALWI void map_tile(uint32_t slot) {
    math::select_slot(slot);
    use_last_modifiers(true);
    TTI_STALLWAIT(p_stall::STALL_SFPU, p_stall::MATH);
#pragma GCC unroll 8
    for (uint32_t step = 0; step < tile_rows / 2; ++step) {
        TTI_SFPLOAD(LREG0, dst_mode, stay, 0);
        compute();
        TTI_SFPSTORE(LREG1, dst_mode, next_lanes, 0);
    }
    TTI_STALLWAIT(p_stall::STALL_MATH | p_stall::STALL_CFG, p_stall::WAIT_SFPU);
    use_last_modifiers(false);
    issue(math::release(p_setrwc::CLR_NONE, p_setrwc::SET_D));
}

}  // namespace tilesim::llk::sfpu
