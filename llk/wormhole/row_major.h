// Tilize and untilize on Wormhole. The unpacker gathers faces, and the four packers each write eight whole rows.
#pragma once

#include "math/common.h"
#include "pack/tile.h"
#include "unpack/row_major.h"

namespace tilesim::llk::unpack {

constexpr uint32_t banks_per_gathered_tile = faces_per_tile;

// Gathers two faces that lie side by side.
ALWI void program_tilize(uint32_t cb, uint32_t tiles_across) {
    set_row_distance(tiles_across * tile_row_bytes(cb), face_datums, row_datums);
    program_loops({.outer = 2, .before = fill(SrcA), .body = fill_with_zeros(SrcB)});
}

ALWI void gather_tile(uint32_t cb, uint32_t tile, uint32_t tiles_across) {
#pragma GCC unroll 2
    for (uint32_t half = 0; half < 2; ++half) {
        claim_context();
        point_at(SrcA, tile_address(cb, 0) + (tile + half * face_rows * tiles_across) * tile_row_bytes(cb) / 16);
        run_in_context();
    }
}

}  // namespace tilesim::llk::unpack

namespace tilesim::llk::math {

ALWI void prepare_untilize(bool /*on*/) {}

}  // namespace tilesim::llk::math

namespace tilesim::llk::pack {

ALWI void init_tilize() {}

ALWI void gathered_tile(uint32_t slot, uint32_t cb, uint32_t page) { tile(slot, cb, page); }

ALWI void give_each_packer(uint32_t rows, uint32_t datums_at_once) {
    share_dst(rows);
    select_dst_half();
    issue(TT_OP_SETADCXX(p_setadc::PAC, datums_at_once - 1, 0));
}

ALWI void program_untilize(uint32_t tiles_across, uint32_t cb) {
    constexpr uint32_t rows_each = tile_side / packer_count, row_of_tile = 3;
    wait_before_configuring();
    space_packers(tiles_across * face_units(pack_l1_format(cb)));
    give_each_packer(rows_each, row_datums);
    TTI_SETC16(modifiers + to_right_face, ADDR_MOD_PACK_SEC0_ZsrcIncr_MASK);
    TTI_SETC16(modifiers + to_left_face, ADDR_MOD_PACK_SEC0_ZsrcClear_MASK);
    record(0, row_of_tile);
    issue(pack_all(to_right_face));
    issue(pack_all(to_left_face));
    TTI_INCADCZW(p_setadc::PAC, 0, 0, 1, 0);
    program_loops({.outer = rows_each,
                   .inner = tiles_across,
                   .before = go_to_slot(0),
                   .body = replay(0, row_of_tile),
                   .after = TT_OP_INCADCXY(p_setadc::PAC, 0, 0, 1, 0)});
}

ALWI void rows_of_tiles(uint32_t /*tiles_across*/, uint32_t cb, uint32_t page) {
    point_at(tile_address(cb, page));
    run_loops();
    issue(go_to_slot(0));
    flush();
}

ALWI void end_untilize(uint32_t cb) {
    wait_before_configuring();
    place_faces(cb);
    give_each_packer(face_rows, datums_per_pack);
    program_tile();
}

}  // namespace tilesim::llk::pack
