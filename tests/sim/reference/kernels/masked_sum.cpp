// Sums the rows of the buffer that the first argument names, where the one that the second names is not 0.
#include "../../../../examples/common.h"
#include "api/compute/eltwise_unary/eltwise_unary.h"
#include "api/compute/reduce.h"

constexpr uint32_t cb_scaler = 2, cb_out = 16, cb_masked = 24;

ALWI void apply_mask() {
    using namespace tilesim::llk;
    using namespace p_sfpu;
    constexpr uint32_t keep_zero_lanes = 6;
    TTI_SFPLOAD(LREG2, 0, sfpu::stay, tile_rows);
    TTI_SFPMOV(0, LREG0, LREG1, 0);
    TTI_SFPSETCC(0, LREG2, 0, keep_zero_lanes);
    TTI_SFPLOADI(LREG1, 0, 0);
    sfpu::enable_all_lanes();
}

void kernel_main() {
    init_sfpu(0, cb_masked);
    MATH(llk::sfpu::init());
    tile_regs_acquire();
    for (uint32_t slot = 0; slot < 2; ++slot) {
        cb_wait_front(get_arg_val<uint32_t>(slot), 1);
        copy_tile(get_arg_val<uint32_t>(slot), 0, slot);
    }
    MATH(llk::sfpu::map_tile<apply_mask>(0));
    pack_result(cb_masked);

    cb_wait_front(cb_masked, 1);
    cb_wait_front(cb_scaler, 1);
    reduce_init<PoolType::SUM, ReduceDim::REDUCE_ROW>(cb_masked, cb_scaler, cb_out);
    tile_regs_acquire();
    reduce_tile<PoolType::SUM, ReduceDim::REDUCE_ROW>(cb_masked, cb_scaler, 0, 0, 0);
    pack_result(cb_out);
    reduce_uninit();
}
