// Any reduction, chosen at run time so that one build serves many tests.
#include "api/compute/reduce.h"

#include "../../../../examples/common.h"

#ifndef FULL_FP32
#define FULL_FP32 false
#endif

constexpr uint32_t cb_x = 0, cb_scaler = 1, cb_out = 16;

template <PoolType pool, ReduceDim dim>
void reduce_all() {
    const auto results = get_arg_val<uint32_t>(2);
    const auto depth = get_arg_val<uint32_t>(3);
    const bool swapped = get_arg_val<uint32_t>(4) != 0;
    const uint32_t first = swapped ? cb_scaler : cb_x, second = swapped ? cb_x : cb_scaler;
    compute_kernel_hw_startup(first, second, cb_out);
    reduce_init<pool, dim, FULL_FP32>(first, second, cb_out);
    cb_wait_front(cb_scaler, 1);
    for (uint32_t result = 0; result < results; ++result) {
        tile_regs_acquire();
        for (uint32_t tile = 0; tile < depth; ++tile) {
            cb_wait_front(cb_x, 1);
            reduce_tile<pool, dim, FULL_FP32>(first, second, 0, 0, 0);
            cb_pop_front(cb_x, 1);
        }
        pack_result(cb_out);
    }
    reduce_uninit<FULL_FP32>(first);
}

template <PoolType pool>
void choose_dimension() {
    switch (get_arg_val<uint32_t>(1)) {
        case 0: return reduce_all<pool, ReduceDim::REDUCE_ROW>();
        case 1: return reduce_all<pool, ReduceDim::REDUCE_COL>();
        default: return reduce_all<pool, ReduceDim::REDUCE_SCALAR>();
    }
}

void kernel_main() {
    get_arg_val<uint32_t>(0) == 0 ? choose_dimension<PoolType::SUM>() : choose_dimension<PoolType::MAX>();
}
