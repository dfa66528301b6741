// Blackhole has one packer, which walks through a tile four rows at a time.
#pragma once

#include "pack/settings.h"

namespace tilesim::llk::pack {

constexpr uint32_t datums_per_pack = row_datums;

// One PACR writes four rows, or those of them that `rows` has a bit for. They are adjacent, or a face apart.
ALWI constexpr uint32_t pack_rows(uint32_t modifier, bool last = false, uint32_t rows = 0, bool strided = false) {
    return TT_OP_PACR(0, 0, strided, modifier, 0, 0, rows, 0, 0, 0, 0, last);
}

// The address modifiers. The last is left to tilize and untilize.
constexpr uint32_t next_rows = ADDR_MOD_0, end_tile = ADDR_MOD_1, next_face = ADDR_MOD_2, spare_modifier = ADDR_MOD_3;

// Says where each face of this buffer's tiles goes in L1. Here they follow one another.
ALWI void place_faces(uint32_t /*cb*/) {}

ALWI void program_tile() {
    constexpr uint32_t read_on = place(TENSIX_FIELD(ADDR_MOD_PACK_SEC0_YsrcIncr), 4);
    constexpr uint32_t write_on = place(TENSIX_FIELD(ADDR_MOD_PACK_SEC0_YdstIncr), 4);
    constexpr uint32_t first_row = ADDR_MOD_PACK_SEC0_YsrcClear_MASK;
    TTI_SETC16(modifiers + next_rows, read_on | write_on);
    TTI_SETC16(modifiers + next_face, first_row | write_on | ADDR_MOD_PACK_SEC0_ZsrcIncr_MASK);
    TTI_SETC16(modifiers + end_tile, first_row | ADDR_MOD_PACK_SEC0_YdstClear_MASK | ADDR_MOD_PACK_SEC0_ZsrcClear_MASK);
    program_loops({.outer = faces_per_tile,
                   .inner = face_rows / 4,
                   .body = pack_rows(next_rows),
                   .inner_last = pack_rows(next_face),
                   .outer_last = pack_rows(end_tile, true)});
}

ALWI void point_at(uint32_t address) {
    load_gpr(gpr::output_address, address | leading_address);
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::THCON);
    store_gpr_to_config(gpr::output_address, THCON_SEC0_REG1_L1_Dest_addr_ADDR32);
    TTI_DMANOP;
}

ALWI void run_tile() {
    run_loops();
    TTI_SETADCZW(p_setadc::PAC, 0, 0, 0, 0, 0b0101);
}

}  // namespace tilesim::llk::pack
