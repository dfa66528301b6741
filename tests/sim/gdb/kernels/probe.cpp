// Copies tiles. Each core has its own `total` in local RAM, and adds 1, 10 or 100 to it for each tile.
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/tile_move_copy.h"

volatile uint32_t total = 0;

[[gnu::noipa]] void add(uint32_t step) { total = total + step; }

void kernel_main() {
    compute_kernel_hw_startup(0, 16);
    copy_tile_init(0);
    for (uint32_t tile = 0; tile < get_arg_val<uint32_t>(0); ++tile) {
        cb_wait_front(0, 1);
        tile_regs_acquire();
        copy_tile(0, 0, 0);
        tile_regs_commit();
        cb_pop_front(0, 1);
        cb_reserve_back(16, 1);
        tile_regs_wait();
        pack_tile(0, 16);
        tile_regs_release();
        cb_push_back(16, 1);
        UNPACK(add(1));
        MATH(add(10));
        PACK(add(100));
    }
    while (get_arg_val<uint32_t>(0) == 0) {
        add(1);
    }
}
