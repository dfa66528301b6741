// Sums the rows of a single 16x16 face.
#include "../../common.h"
#include "api/compute/reduce.h"

constexpr uint32_t cb_x = 0, cb_scaler = 1, cb_out = 16;
constexpr bool fixed = get_compile_time_arg_val(0) != 0;

ALWI void sum_rows_of_one_face() {
    using namespace llk::math;
    select_slot(0);
    if constexpr (fixed) {
        pool_face<SUM>(p_setrwc::CLR_NONE);
        transpose_by_adding();
    } else {
        reduce_two_faces_to_column<SUM, false>();
    }
    llk::issue(release(p_setrwc::CLR_AB, p_setrwc::SET_BD));
}

void kernel_main() {
    compute_kernel_hw_startup(cb_x, cb_scaler, cb_out);
    reduce_init<SUM, REDUCE_ROW>(cb_x, cb_scaler, cb_out);
    UNPACK(llk::program_loops({.body = llk::unpack::fill(SrcA), .body2 = llk::unpack::fill(SrcB)}));
    cb_wait_front(cb_x, 1);
    cb_wait_front(cb_scaler, 1);
    tile_regs_acquire();
    UNPACK(llk::unpack::two_tiles(cb_x, 0, cb_scaler, 0));
    MATH(sum_rows_of_one_face());
    pack_result(cb_out);
    reduce_uninit();
}
