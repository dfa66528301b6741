// Sums the columns of a tile.
#include "api/compute/reduce.h"

#include "../../common.h"

constexpr uint32_t cb_x = 0, cb_scaler = 1, cb_out = 16;

void kernel_main() {
    compute_kernel_hw_startup(cb_x, cb_scaler, cb_out);
    reduce_init<SUM, REDUCE_COL>(cb_x, cb_scaler, cb_out);
    cb_wait_front(cb_x, 1);
    cb_wait_front(cb_scaler, 1);
    tile_regs_acquire();
    reduce_tile<SUM, REDUCE_COL>(cb_x, cb_scaler, 0, 0, 0);
    pack_result(cb_out);
    reduce_uninit();
}
