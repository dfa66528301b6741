// Transposes 32-bit integers within Dst. They cross SrcB as two 16-bit halves.
#include "../../common.h"
#include "api/compute/transpose_wh.h"

constexpr uint32_t cb_x = 0, cb_out = 16;
constexpr bool fixed = get_compile_time_arg_val(0) != 0;

void kernel_main() {
    transpose_wh_init(cb_x, cb_out);
    cb_wait_front(cb_x, 1);
    tile_regs_acquire();
    copy_tile(cb_x, 0, 0);
    UNPACK(llk::unpack::provide_scratch_bank());
    MATH(llk::math::begin_half_moves());
    if constexpr (!fixed) {  // in the report, several threads wrote this flag and disagreed
        MATH(llk::write_field(TENSIX_FIELD(ALU_ACC_CTRL_Zero_Flag_disabled_src), 0));
    }
    MATH(llk::math::transpose_halves());
    MATH(llk::math::end_half_moves());
    pack_result(cb_out);
}
