// Doubles a tile by packing it on top of itself, and ends with L1 accumulation still on.
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_x = 0, cb_sum = 16;

void kernel_main() {
    compute_kernel_hw_startup(cb_x, cb_sum);
    copy_tile_init(cb_x);
    cb_wait_front(cb_x, 1);
    tile_regs_acquire();
    copy_tile(cb_x, 0, 0);
    tile_regs_commit();

    cb_reserve_back(cb_sum, 1);
    tile_regs_wait();
    pack_tile<true>(0, cb_sum, 0);
    pack_reconfig_l1_acc(1);
    pack_tile<true>(0, cb_sum, 0);
    tile_regs_release();
    cb_push_back(cb_sum, 1);
}
