// What the shared layers need to know of Wormhole. blackhole/chip.h explains the names.
#pragma once

#include <tensix_ops.h>

#include "core/field.h"

namespace ckernel::p_stall {
constexpr uint32_t PACK0 = 1 << 3, PACK1 = 1 << 4, PACK2 = 1 << 5, PACK3 = 1 << 6, PACK = PACK0 | PACK1 | PACK2 | PACK3;
constexpr uint32_t MATH = 1 << 7, SRCA_CLR = 1 << 8, SRCB_CLR = 1 << 9, SRCA_VLD = 1 << 10, SRCB_VLD = 1 << 11;
constexpr uint32_t XMOV = 1 << 12, TRISC_CFG = 1 << 13, WAIT_SFPU = 1 << 14, SFPU1 = WAIT_SFPU;
}  // namespace ckernel::p_stall

namespace ckernel::p_unpacr_nop {
constexpr uint32_t UNP_NEGINFSRC = 5, UNP_SET_DVALID = 7;
}

namespace ckernel::p_zeroacc {
constexpr uint32_t CLR_HALF_32B = 6, CLR_ALL_32B = 7;
}

namespace tilesim::llk::chip {

constexpr bool tags_banks = false;
constexpr bool wide_dst_widens_moves = false;
constexpr bool unpacker_sticks_to_dst = true;

constexpr uint32_t modifiers_in_reach = 4;
constexpr uint32_t modifier_stride = 2;

constexpr Field unpack_e4m3_flags[] = {no_field, no_field};
constexpr Field pack_e4m3_flag = no_field;

constexpr bool packer_narrows_exponents_first = false;

constexpr uint32_t packer_settings[] = {0, THCON_SEC0_REG8_L1_Dest_addr_ADDR32 - THCON_SEC0_REG1_L1_Dest_addr_ADDR32,
                                        THCON_SEC1_REG1_L1_Dest_addr_ADDR32 - THCON_SEC0_REG1_L1_Dest_addr_ADDR32,
                                        THCON_SEC1_REG8_L1_Dest_addr_ADDR32 - THCON_SEC0_REG1_L1_Dest_addr_ADDR32};

// A single row takes its width from the configuration.
ALWI constexpr uint32_t clear_dst(uint32_t mode, bool wide, uint32_t modifier, uint32_t where) {
    return TT_OP_ZEROACC(mode | (wide && mode != p_zeroacc::CLR_SPECIFIC) << 2, modifier, where);
}

constexpr bool clears_and_hands_over_at_once = false;

ALWI constexpr uint32_t clear_bank(Srcs source) { return TT_OP_UNPACR_NOP(source, p_unpacr_nop::UNP_ZEROSRC); }

ALWI constexpr uint32_t hand_over_cleared_bank(Srcs source) {
    return TT_OP_UNPACR_NOP(source, p_unpacr_nop::UNP_SET_DVALID);
}

}  // namespace tilesim::llk::chip
