// Cubes a tile, with the multiplications written out eight times for each face.
#include "../../common.h"
#include "api/compute/eltwise_unary/eltwise_unary.h"

constexpr uint32_t cb_x = 0, cb_out = 16;
constexpr uint32_t copies = 8, copies_with_nops = get_compile_time_arg_val(0);

using namespace llk::sfpu;

ALWI void multiply(uint32_t factor, bool with_nop) {
    llk::issue(TT_OP_SFPMUL(factor, LREG0, LCONST_0, LREG1, 0));
    if (with_nop) {
        TTI_SFPNOP;
    }
}

ALWI void cube_face() {
#pragma GCC unroll copies
    for (uint32_t copy = 0; copy < copies; ++copy) {
        TTI_SFPLOAD(LREG0, 0, stay, 0);
        multiply(LREG0, copy < copies_with_nops);
        multiply(LREG1, copy < copies_with_nops);
        TTI_SFPSTORE(LREG1, 0, next_lanes, 0);
    }
}

ALWI void cube_tile() {
    init();
    use_last_modifiers(true);
    TTI_STALLWAIT(p_stall::STALL_SFPU, p_stall::MATH);
#pragma GCC unroll 1
    for (uint32_t face = 0; face < llk::faces_per_tile; ++face) {
        cube_face();
    }
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::WAIT_SFPU);
    use_last_modifiers(false);
}

void kernel_main() {
    init_sfpu(cb_x, cb_out);
    cb_wait_front(cb_x, 1);
    tile_regs_acquire();
    copy_tile(cb_x, 0, 0);
    MATH(cube_tile());
    pack_result(cb_out);
}
