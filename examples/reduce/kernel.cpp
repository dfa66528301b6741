// Sums the rows of each tile into its first column.
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/reduce.h"

constexpr uint32_t cb_a = 0, cb_scaler = 1, cb_out = 16;

void kernel_main() {
    const auto tiles = get_arg_val<uint32_t>(0);
    compute_kernel_hw_startup(cb_a, cb_scaler, cb_out);
    reduce_init<PoolType::SUM, ReduceDim::REDUCE_ROW>(cb_a, cb_scaler, cb_out);
    cb_wait_front(cb_scaler, 1);

    for (uint32_t tile = 0; tile < tiles; ++tile) {
        cb_wait_front(cb_a, 1);
        tile_regs_acquire();
        reduce_tile<PoolType::SUM, ReduceDim::REDUCE_ROW>(cb_a, cb_scaler, 0, 0, 0);
        tile_regs_commit();
        cb_pop_front(cb_a, 1);

        cb_reserve_back(cb_out, 1);
        tile_regs_wait();
        pack_tile(0, cb_out);
        tile_regs_release();
        cb_push_back(cb_out, 1);
    }
    reduce_uninit();
}
