// Multiplies a batch of 32x32 matrices: each tile of a by the matching tile of b.
#include "api/compute/matmul.h"

constexpr uint32_t cb_a = 0, cb_b = 1, cb_out = 16;

void kernel_main() {
    const auto tiles = get_arg_val<uint32_t>(0);
    mm_init(cb_a, cb_b, cb_out);

    for (uint32_t tile = 0; tile < tiles; ++tile) {
        cb_wait_front(cb_a, 1);
        cb_wait_front(cb_b, 1);
        tile_regs_acquire();
        matmul_tiles(cb_a, cb_b, 0, 0, 0);
        tile_regs_commit();
        cb_pop_front(cb_a, 1);
        cb_pop_front(cb_b, 1);

        cb_reserve_back(cb_out, 1);
        tile_regs_wait();
        pack_tile(0, cb_out);
        tile_regs_release();
        cb_push_back(cb_out, 1);
    }
}
