// Runs a routine that borrows the vector unit's constant -1.0 on one tile, and then floor on another.
#include "../../common.h"
#include "api/compute/eltwise_unary/eltwise_unary.h"
#include "api/compute/eltwise_unary/rounding.h"

constexpr uint32_t cb_x = 0, cb_out = 16;
constexpr bool fixed = get_compile_time_arg_val(0) != 0;

using namespace p_sfpu;

ALWI void keep_odd_lanes() {
    constexpr uint32_t if_not_zero = 2;
    TTI_SFPMOV(0, LCONST_0, LREG1, 0);
    TTI_SFPSETCC(0, LREG11, 0, if_not_zero);
    TTI_SFPMOV(0, LREG0, LREG1, 0);
    llk::sfpu::enable_all_lanes();
}

// LReg 11 gets the integer 0 in even lanes and 2 in odd ones.
ALWI void use_lane_parity(uint32_t slot) {
    llk::sfpu::load_bits(LREG0, 2);
    TTI_SFPAND(0, LTILEID, LREG0, 0);
    TTI_SFPCONFIG(0, LREG11, 0);
    llk::sfpu::map_tile<keep_odd_lanes>(slot);
    if constexpr (fixed) {
        llk::sfpu::restore_minus_one();
    }
}

void kernel_main() {
    init_sfpu(cb_x, cb_out);
    cb_wait_front(cb_x, 1);
    tile_regs_acquire();
    copy_tile(cb_x, 0, 0);
    copy_tile(cb_x, 0, 1);
    MATH(llk::sfpu::init());
    MATH(use_lane_parity(0));

    rounding_op_tile_init();
    floor_tile(1);
    pack_result(cb_out, 1);
}
