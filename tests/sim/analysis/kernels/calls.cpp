// API calls in a loop, one of them unrolled.
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_a = 0, cb_out = 16;

void kernel_main() {
    compute_kernel_hw_startup(cb_a, cb_out);
    copy_tile_init(cb_a);
    for (uint32_t round = 0; round < get_arg_val<uint32_t>(0); ++round) {
        cb_wait_front(cb_a, 1);
        tile_regs_acquire();
#pragma GCC unroll 3
        for (uint32_t slot = 0; slot < 3; ++slot) {
            copy_tile(cb_a, 0, slot);
        }
        tile_regs_commit();
        cb_pop_front(cb_a, 1);
        cb_reserve_back(cb_out, 1);
        tile_regs_wait();
        pack_tile(0, cb_out);
        tile_regs_release();
        cb_push_back(cb_out, 1);
    }
}
