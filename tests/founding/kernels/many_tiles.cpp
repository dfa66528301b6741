// The founding kernel in a loop. Each result folds several tiles, and takes the next slot of Dst.
#include "api/compute/bcast.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/reduce.h"

constexpr uint32_t cb_x = 0, cb_scaler = 1, cb_out = 16, cb_reduced = 24;

inline void pack_result(uint32_t slot, uint32_t cb) {
    tile_regs_commit();
    cb_reserve_back(cb, 1);
    tile_regs_wait();
    pack_tile(slot, cb);
    tile_regs_release();
    cb_push_back(cb, 1);
}

void kernel_main() {
    const auto results = get_arg_val<uint32_t>(0);
    const auto depth = get_arg_val<uint32_t>(1);
    const auto slots = get_arg_val<uint32_t>(2);
    cb_wait_front(cb_scaler, 1);

    for (uint32_t result = 0; result < results; ++result) {
        const uint32_t slot = result % slots;
        compute_kernel_hw_startup(cb_x, cb_scaler, cb_reduced);
        reduce_init<PoolType::POOL, ReduceDim::DIM, FULL_FP32>(cb_x, cb_scaler, cb_reduced);
        tile_regs_acquire();
        for (uint32_t tile = 0; tile < depth; ++tile) {
            cb_wait_front(cb_x, 1);
            reduce_tile<PoolType::POOL, ReduceDim::DIM, FULL_FP32>(cb_x, cb_scaler, 0, 0, slot);
            cb_pop_front(cb_x, 1);
        }
        pack_result(slot, cb_reduced);
        reduce_uninit<UNINIT_FULL_FP32>(cb_x);

        cb_wait_front(cb_reduced, 1);
        unary_bcast_init<BroadcastType::SPREAD>(cb_reduced, cb_out);
        tile_regs_acquire();
        unary_bcast<BroadcastType::SPREAD>(cb_reduced, 0, slot);
        pack_result(slot, cb_out);
        cb_pop_front(cb_reduced, 1);
    }
}
