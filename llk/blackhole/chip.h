// What the shared layers need to know of Blackhole. wormhole/chip.h has the same names.
#pragma once

#include <tensix_ops.h>

#include "core/field.h"

namespace ckernel::p_stall {
constexpr uint32_t PACK0 = 1 << 3, PACK = PACK0, MATH = 1 << 4, SRCA_CLR = 1 << 5, SRCB_CLR = 1 << 6;
constexpr uint32_t SRCA_VLD = 1 << 7, SRCB_VLD = 1 << 8, XMOV = 1 << 9, TRISC_CFG = 1 << 10, WAIT_SFPU = 1 << 11;
constexpr uint32_t SFPU1 = WAIT_SFPU, CFGEXU = 1 << 12;
}  // namespace ckernel::p_stall

namespace ckernel::p_unpacr_nop {
constexpr uint32_t CLR_SRC = 1, SET_DVALID = 1, CLR_SRC_0 = 0, CLR_SRC_NEGINF = 1;
}

namespace tilesim::llk::chip {

// The unpackers tag each Src bank with its format, so math need not be told.
constexpr bool tags_banks = true;

// Moves from SrcB write whole 32-bit data whenever Dst is 32 bits wide. Otherwise only Tf32 makes them.
constexpr bool wide_dst_widens_moves = true;

// Erratum TEN-3868: unpacker 0 stays partly routed to Dst until it has written to SrcA again.
constexpr bool unpacker_sticks_to_dst = false;

// How many of the eight address modifiers an instruction can name, and the words between those for SrcA and SrcB.
constexpr uint32_t modifiers_in_reach = 8;
constexpr uint32_t modifier_stride = 1;

constexpr Field unpack_e4m3_flags[] = {TENSIX_FIELD(THCON_SEC0_REG1_Unp_LF8_4b_exp),
                                       TENSIX_FIELD(THCON_SEC1_REG1_Unp_LF8_4b_exp)};
constexpr Field pack_e4m3_flag = TENSIX_FIELD(THCON_SEC0_REG1_Pac_LF8_4b_exp);

// The packer's first conversion can go from eight bits of exponent to five. Otherwise only its second can.
constexpr bool packer_narrows_exponents_first = true;

// How far each packer's settings lie from the first one's.
constexpr uint32_t packer_settings[] = {0};

ALWI constexpr uint32_t clear_dst(uint32_t mode, bool wide, uint32_t modifier, uint32_t where) {
    return TT_OP_ZEROACC(mode, wide, 0, modifier, where);
}

// An unpacker zeroes its bank, and may hand it to the matrix unit in the same instruction.
constexpr bool clears_and_hands_over_at_once = true;

ALWI constexpr uint32_t clear_bank(Srcs source) {
    return TT_OP_UNPACR_NOP(source, 0, 0, 0, 0, 0, 0, p_unpacr_nop::CLR_SRC_0, p_unpacr_nop::CLR_SRC);
}

ALWI constexpr uint32_t hand_over_cleared_bank(Srcs source) {
    return TT_OP_UNPACR_NOP(source, 0, 0, 1, 0, 0, 0, p_unpacr_nop::CLR_SRC_0, p_unpacr_nop::CLR_SRC);
}

}  // namespace tilesim::llk::chip
