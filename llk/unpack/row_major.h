// Makes unpacker 0 gather the rows of a row-major matrix. Each chip's row_major.h says how many at a time.
#pragma once

#include "unpack/tile.h"

namespace tilesim::llk::unpack {

// An UNPACR reads `datums`, and its Z counter steps by `z_datums`. With a distance of 0, it goes back to reading tiles.
ALWI void set_row_distance(uint32_t bytes, uint32_t datums = face_datums, uint32_t z_datums = face_datums) {
    constexpr Field distance = {THCON_SEC0_REG2_Shift_amount_cntx0_ADDR32, THCON_SEC0_REG2_Shift_amount_cntx0_SHAMT,
                                0xFFFF0000};
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::UNPACK);
    write_field(TENSIX_FIELD(THCON_SEC0_REG2_Tileize_mode), bytes != 0);
    write_field(distance, bytes / 16);
    write_config(THCON_SEC0_REG5_Tile_x_dim_cntx0_ADDR32, z_datums * 0x00010001);
    set_shape(false, datums);
}

ALWI constexpr uint32_t tile_row_bytes(uint32_t cb) { return tile_side * datum_bytes(buffer_format(cb)); }

ALWI void halt_unless_tilizable(uint32_t cb) {
    if (datum_bytes(buffer_format(cb)) == 1 || unpacks_to_dst(cb)) {  // these need sequences of their own
        asm volatile("ebreak");
    }
}

}  // namespace tilesim::llk::unpack
