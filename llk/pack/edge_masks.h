// A reduction leaves leftovers in Dst beside its result. Edge masks make the packer write zeros in their place.
// A row set picks a column mask for each row of a face. Set 0 and mask 0 keep nothing here. As in the vendor's
// code, the set is chosen by a field that Blackhole reads for the whole tile, so every face gets face 0's masks.
#pragma once

#include "pack/configure.h"

namespace tilesim::llk::pack {

template <ReduceDim dim>
ALWI void keep_only_result() {
    // Two bits for each face, and then for each row.
    constexpr uint32_t faces = dim == REDUCE_ROW ? 0b01010101 : dim == REDUCE_COL ? 0b0101 : 0b01;
    constexpr uint32_t rows = dim == REDUCE_ROW ? 0x55555555 : 0b01;
    constexpr uint32_t columns = dim == REDUCE_COL ? 0xFFFF : 1;
    constexpr uint32_t faces_gpr = gpr::scratch, rows_gpr = gpr::scratch + 1, columns_gpr = gpr::scratch + 2;
    load_gpr(faces_gpr, place(TENSIX_FIELD(PCK_EDGE_TILE_ROW_SET_SELECT_select), faces));
    load_gpr_low(columns_gpr, columns);
    load_gpr(rows_gpr, rows);
    wait_before_configuring();
    store_gpr_to_config(faces_gpr, PCK_EDGE_OFFSET_SEC0_mask_ADDR32);
    store_gpr_to_config(columns_gpr, PCK_EDGE_OFFSET_SEC1_mask_ADDR32);
    store_gpr_to_config(rows_gpr, TILE_ROW_SET_MAPPING_1_row_set_mapping_0_ADDR32);
    TTI_NOP;
    TTI_NOP;
}

ALWI void keep_everything() {
    load_gpr(gpr::scratch, 0xFFFF);
    wait_before_configuring();
    store_gpr_to_config(gpr::scratch, PCK_EDGE_OFFSET_SEC0_mask_ADDR32);
    store_gpr_to_config(gpr::scratch, PCK_EDGE_OFFSET_SEC1_mask_ADDR32);
    store_gpr_to_config(gpr::zero, TILE_ROW_SET_MAPPING_0_row_set_mapping_0_ADDR32);
    store_gpr_to_config(gpr::zero, TILE_ROW_SET_MAPPING_1_row_set_mapping_0_ADDR32);
    TTI_NOP;
    TTI_NOP;
}

}  // namespace tilesim::llk::pack
