// Names for instruction operands, spelled as in the vendor's kernels so that those can go below the API.
#pragma once

#include <cstdint>

namespace ckernel {

enum : uint32_t { ADDR_MOD_0, ADDR_MOD_1, ADDR_MOD_2, ADDR_MOD_3, ADDR_MOD_4, ADDR_MOD_5, ADDR_MOD_6, ADDR_MOD_7 };
enum Srcs : uint32_t { SrcA, SrcB };

namespace p_stall {
// What to wait for. The conditions that differ are in each chip's chip.h.
constexpr uint32_t NONE = 0, THCON = 1 << 0, UNPACK0 = 1 << 1, UNPACK1 = 1 << 2, UNPACK = UNPACK0 | UNPACK1;
// What to hold back meanwhile.
constexpr uint32_t STALL_TDMA = 1 << 0, STALL_SYNC = 1 << 1, STALL_PACK = 1 << 2, STALL_UNPACK = 1 << 3;
constexpr uint32_t STALL_XMOV = 1 << 4, STALL_THCON = 1 << 5, STALL_MATH = 1 << 6, STALL_CFG = 1 << 7;
constexpr uint32_t STALL_SFPU = 1 << 8, STALL_THREAD = 0x1FF;
// SEMWAIT's conditions.
constexpr uint32_t STALL_ON_ZERO = 1, STALL_ON_MAX = 2;
}  // namespace p_stall

namespace semaphore {
constexpr uint32_t FPU_SFPU = 0, MATH_PACK = 1, UNPACK_TO_DEST = 2, UNPACK_OPERAND_SYNC = 3, PACK_DONE = 4;
constexpr uint32_t UNPACK_SYNC = 5, UNPACK_MATH_DONE = 6, MATH_DONE = 7;
constexpr uint32_t t6_sem(uint32_t index) { return 1 << index; }
}  // namespace semaphore

namespace p_setrwc {
constexpr uint32_t CLR_NONE = 0, CLR_A = 1, CLR_B = 2, CLR_AB = 3;
constexpr uint32_t SET_A = 1, SET_B = 2, SET_AB = 3, SET_D = 4, SET_AD = 5, SET_BD = 6, SET_ABD = 7, SET_F = 8;
constexpr uint32_t SET_A_F = 9, SET_B_F = 10, SET_AB_F = 11, SET_D_F = 12, SET_AD_F = 13, SET_BD_F = 14, SET_ABD_F = 15;
constexpr uint32_t CR_A = 1, CR_B = 2, CR_AB = 3, CR_D = 4, CR_AD = 5, CR_BD = 6, CR_ABD = 7, C_TO_CR_MODE = 8;
}  // namespace p_setrwc

namespace p_setadc {
constexpr uint32_t UNP0 = 1, UNP1 = 2, UNP_A = UNP0, UNP_B = UNP1, UNP_AB = 3, PAC = 4;
constexpr uint32_t SET_X = 0, SET_Y = 1, SET_Z = 2, SET_W = 3, CH_0 = 0, CH_1 = 1;
}  // namespace p_setadc

namespace p_mov {
constexpr uint32_t DEST_NORM = 0, DEST_32B_LOW = 1;
}

namespace p_mova2d {
constexpr uint32_t MATH_HALO_ROWS = 0, MOV_1_ROW = 0, MOV_8_ROWS = 2;
}

namespace p_movd2a {
constexpr uint32_t MOV_1_ROW = 0, MOV_4_ROWS = 2;
}

namespace p_movb2d {
constexpr uint32_t SRC_ZERO_OFFSET = 0, SRC_ROW16_OFFSET = 16;
constexpr uint32_t MOV_1_ROW = 0, MOV_1_ROW_D0_BRCST = 1, MOV_8_ROW_BRCST = 2, MOV_8_ROW_BRCST_D0_BRCST = 3;
constexpr uint32_t MOV_4_ROWS = 4, MOV_4_ROWS_D0_BRCST = 5;
}  // namespace p_movb2d

namespace p_movd2b {
constexpr uint32_t SRC_ZERO_OFFSET = 0, SRC_ROW16_OFFSET = 16, MOV_1_ROW = 0, MOV_4_ROWS = 2;
}

namespace p_movb2a {
constexpr uint32_t SRCA_ZERO_OFFSET = 0, SRCB_ZERO_OFFSET = 0, SRCB_ROW16_OFFSET = 16, MOV_1_ROW = 0, MOV_4_ROWS = 2;
}

namespace p_elwise {
constexpr uint32_t SRCB_NO_BCAST = 0, SRCB_BCAST_COL = 1, SRCB_BCAST_ROW = 2, SRCB_BCAST_ALL = 3;
constexpr uint32_t DEST_ACCUM_DIS = 0, DEST_ACCUM_EN = 1, CLR_A = 1, CLR_B = 2, CLR_AB = 3;
}  // namespace p_elwise

namespace p_gpool {
constexpr uint32_t DIM_1X16 = 0, DIM_16X16 = 1, INDEX_DIS = 0, INDEX_EN = 1;
}

namespace p_zeroacc {
constexpr uint32_t CLR_SPECIFIC = 0, CLR_16 = 1, CLR_HALF = 2, CLR_ALL = 3;
}

namespace p_zerosrc {
constexpr uint32_t CLR_A = 1, CLR_B = 2, CLR_AB = 3;
}

namespace p_unpacr {
constexpr uint32_t RAREFYB_DISABLE = 0, RAREFYB_ENABLE = 1;
}

namespace p_unpacr_nop {
constexpr uint32_t UNP_ZEROSRC = 1, UNP_NOP = 2;
}

namespace p_sfpu {
enum : uint32_t { LREG0, LREG1, LREG2, LREG3, LREG4, LREG5, LREG6, LREG7 };
// SFPCONFIG can change registers 11 to 14. LTILEID holds twice the lane's number.
enum : uint32_t { LCONST_0 = 9, LCONST_1, LREG11, LREG12, LREG13, LREG14, LTILEID, LCONST_neg1 = LREG11 };
}  // namespace p_sfpu

namespace p_cfg {
constexpr uint32_t WRCFG_32b = 0, WRCFG_128b = 1;
}

}  // namespace ckernel

// SETDMAREG addresses a general-purpose register by halves.
#define LO_16(gpr) (2 * (gpr))
#define HI_16(gpr) (2 * (gpr) + 1)
