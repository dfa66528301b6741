// Tilize and untilize on Blackhole, where the packer sorts rows into faces and back.
#pragma once

#include "math/common.h"
#include "pack/tile.h"
#include "unpack/row_major.h"

namespace tilesim::llk::unpack {

// A gathered tile fills one bank. Each of its rows makes two rows of SrcA: the left half, then the right.
constexpr uint32_t banks_per_gathered_tile = 1;

ALWI void program_tilize(uint32_t cb, uint32_t tiles_across) {
    constexpr uint32_t tile_datums = faces_per_tile * face_datums;
    set_row_distance(tiles_across * tile_row_bytes(cb), tile_datums, tile_datums);
    program_loops({.before = fill(SrcA, 0), .body = fill_with_zeros(SrcB)});
}

ALWI void gather_tile(uint32_t cb, uint32_t tile, uint32_t /*tiles_across*/) {
    claim_context();
    point_at(SrcA, tile_address(cb, 0) + tile * tile_row_bytes(cb) / 16);
    run_in_context();
}

}  // namespace tilesim::llk::unpack

namespace tilesim::llk::math {

// Lays Dst out so that the packer can read the same row of two faces at once.
ALWI void prepare_untilize(bool on) {
    wait_until_packed();
    write_field(TENSIX_FIELD(DEST_ACCESS_CFG_remap_addrs), on);
    write_field(TENSIX_FIELD(DEST_ACCESS_CFG_swizzle_32b), on);
}

}  // namespace tilesim::llk::math

namespace tilesim::llk::pack {

// The top half of a tile is faces 0 and 1, and the bottom half faces 2 and 3.
ALWI void go_to_half(uint32_t half) {
    TTI_SETADCXY(p_setadc::PAC, 0, 0, 0, 0, 0b1010);
    issue(TT_OP_SETADCZW(p_setadc::PAC, 0, 0, 0, 2 * half, 0b0101));
}

ALWI void init_tilize() { TTI_SETC16(modifiers + spare_modifier, ADDR_MOD_PACK_SEC0_YsrcClear_MASK); }

// After unpack::gather_tile, the left face of each half is in the even rows of Dst and the right face in the odd ones.
ALWI void gathered_tile(uint32_t slot, uint32_t cb, uint32_t page) {
    constexpr uint32_t even_rows = 0b0101, steps = face_rows / 2;
    issue(go_to_slot(slot));
    point_at(tile_address(cb, page));
#pragma GCC unroll 4
    for (uint32_t face = 0; face < faces_per_tile; ++face) {
        const uint32_t rows = even_rows << face % 2;
        const bool last = face + 1 == faces_per_tile;
        if (face == 2) {
            go_to_half(1);
        }
#pragma GCC unroll 8
        for (uint32_t step = 1; step < steps; ++step) {
            issue(pack_rows(next_rows, false, rows));
        }
        issue(pack_rows(last ? end_tile : spare_modifier, last, rows));
    }
}

// Each PACR writes one row of one tile. The slot counter steps first, so it starts one short, which wraps round Dst.
ALWI void program_untilize(uint32_t tiles_across, uint32_t /*cb*/) {
    constexpr uint32_t both_faces = 0b0011, before_first_slot = 15;
    TTI_SETC16(modifiers + spare_modifier, 0);
    program_loops({.outer = face_rows,
                   .inner = tiles_across,
                   .before = go_to_slot(before_first_slot),
                   .body = TT_OP_INCADCZW(p_setadc::PAC, 0, 0, 1, 0),
                   .body2 = pack_rows(spare_modifier, false, both_faces, true),
                   .outer_last = pack_rows(spare_modifier, true, both_faces, true),
                   .after = TT_OP_INCADCXY(p_setadc::PAC, 0, 0, 1, 0)});
}

// Writes the first slots of Dst side by side, as 32 whole rows.
ALWI void rows_of_tiles(uint32_t tiles_across, uint32_t cb, uint32_t page) {
    const uint32_t half_bytes = tiles_across * cursors[cb].page_size / 2;
#pragma GCC unroll 2
    for (uint32_t half = 0; half < 2; ++half) {
        go_to_half(half);
        point_at(tile_address(cb, page) + half * half_bytes / 16);
        run_loops();
    }
    go_to_half(0);
}

ALWI void end_untilize(uint32_t /*cb*/) { program_tile(); }

}  // namespace tilesim::llk::pack
