// Gathers a tile from a row-major matrix. Each of its rows fills two rows of SrcA: the left half, then the right.
#pragma once

#include "unpack/tile.h"

namespace tilesim::llk::unpack {

// With a distance of 0 between rows, the unpacker goes back to reading tiles.
ALWI void set_row_distance(uint32_t bytes) {
    constexpr Field distance = {THCON_SEC0_REG2_Shift_amount_cntx0_ADDR32, THCON_SEC0_REG2_Shift_amount_cntx0_SHAMT,
                                0xFFFF0000};
    const uint32_t datums = bytes != 0 ? faces_per_tile * face_datums : face_datums;
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::UNPACK);
    write_field(TENSIX_FIELD(THCON_SEC0_REG2_Tileize_mode), bytes != 0);
    write_field(distance, bytes / 16);
    write_config(THCON_SEC0_REG5_Tile_x_dim_cntx0_ADDR32, datums * 0x00010001);
    set_shape(false, datums);
}

ALWI constexpr uint32_t tile_row_bytes(uint32_t cb) { return tile_side * datum_bytes(buffer_format(cb)); }

ALWI void program_tilize(uint32_t cb, uint32_t tiles_across) {
    if (datum_bytes(buffer_format(cb)) == 1 || unpacks_to_dst(cb)) {  // these need sequences of their own
        asm volatile("ebreak");
    }
    set_row_distance(tiles_across * tile_row_bytes(cb));
    program_loops({.before = fill(SrcA, 0), .body = fill_with_zeros(SrcB)});
}

ALWI void gather_tile(uint32_t cb, uint32_t tile) {
    claim_context();
    point_at(SrcA, tile_address(cb, 0) + tile * tile_row_bytes(cb) / 16);
    run_in_context();
}

}  // namespace tilesim::llk::unpack
