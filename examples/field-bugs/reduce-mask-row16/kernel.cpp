// Sums the columns or the rows of a tile on top of a copy of it, so that Dst holds data beside the result.
#include "../../common.h"
#include "api/compute/reduce.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_x = 0, cb_scaler = 1, cb_out = 16;
constexpr bool fixed = get_compile_time_arg_val(0) != 0;
constexpr ReduceDim dim = DIM;

// Row set 1 keeps row 0 or column 0, and row set 0 keeps nothing.
ALWI void keep_only_result_faces() {
    constexpr uint32_t sets_of_four_faces = dim == REDUCE_COL ? 0b00'00'01'01 : 0b00'01'00'01;
    if constexpr (llk::pack::packer_count == llk::faces_per_tile) {
        llk::write_field(TENSIX_FIELD(PCK_EDGE_TILE_ROW_SET_SELECT_select), sets_of_four_faces);
    } else {
        llk::write_config(TILE_FACE_SET_MAPPING_0_face_set_mapping_0_ADDR32, sets_of_four_faces * 0x01010101);
        llk::write_config(PCK_EDGE_TILE_FACE_SET_SELECT_enable_ADDR32, PCK_EDGE_TILE_FACE_SET_SELECT_enable_MASK);
    }
}

void kernel_main() {
    compute_kernel_hw_startup(cb_x, cb_scaler, cb_out);
    cb_wait_front(cb_x, 1);
    cb_wait_front(cb_scaler, 1);
    tile_regs_acquire();
    copy_tile_init(cb_x);
    copy_tile(cb_x, 0, 0);

    reduce_init<SUM, dim>(cb_x, cb_scaler, cb_out);
    if constexpr (fixed) {
        PACK(keep_only_result_faces());
    }
    reduce_tile<SUM, dim>(cb_x, cb_scaler, 0, 0, 0);
    pack_result(cb_out);
    reduce_uninit();
    PACK(llk::write_config(PCK_EDGE_TILE_FACE_SET_SELECT_enable_ADDR32, 0));
}
