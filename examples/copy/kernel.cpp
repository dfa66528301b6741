// Copies tiles through Dst, one at a time.
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_a = 0, cb_out = 16;

void kernel_main() {
    const auto tiles = get_arg_val<uint32_t>(0);
    compute_kernel_hw_startup(cb_a, cb_out);
    copy_tile_init(cb_a);

    for (uint32_t tile = 0; tile < tiles; ++tile) {
        cb_wait_front(cb_a, 1);
        tile_regs_acquire();
        copy_tile(cb_a, 0, 0);
        tile_regs_commit();
        cb_pop_front(cb_a, 1);

        cb_reserve_back(cb_out, 1);
        tile_regs_wait();
        pack_tile(0, cb_out);
        tile_regs_release();
        cb_push_back(cb_out, 1);
    }
}
