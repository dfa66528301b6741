// Reduces matrices of several tiles. The pool type and the dimension come at run time, so one build serves all nine.
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/reduce.h"

constexpr uint32_t cb_x = 0, cb_scaler = 1, cb_out = 16;
constexpr bool enforce_fp32 = TILESIM_SWITCH(ENFORCE_FP32);

enum Argument { Pool, Dimension, Matrices, TileRows, TileColumns, Slot };

template <PoolType pool, ReduceDim dim>
[[gnu::noinline]] void reduce_matrices() {
    const auto rows = get_arg_val<uint32_t>(TileRows), columns = get_arg_val<uint32_t>(TileColumns);
    const auto slot = get_arg_val<uint32_t>(Slot);
    const uint32_t tiles = rows * columns;
    const uint32_t results = dim == REDUCE_ROW ? rows : dim == REDUCE_COL ? columns : 1;
    const uint32_t result_step = dim == REDUCE_ROW ? columns : 1;
    const uint32_t tile_step = dim == REDUCE_COL ? columns : 1;

    reduce_init<pool, dim, enforce_fp32>(cb_x, cb_scaler, cb_out);
    for (uint32_t matrix = 0; matrix < get_arg_val<uint32_t>(Matrices); ++matrix) {
        cb_wait_front(cb_x, tiles);
        for (uint32_t result = 0; result < results; ++result) {
            tile_regs_acquire();
            for (uint32_t step = 0; step < tiles / results; ++step) {
                reduce_tile<pool, dim, enforce_fp32>(cb_x, cb_scaler, result * result_step + step * tile_step, 0, slot);
            }
            tile_regs_commit();
            cb_reserve_back(cb_out, 1);
            tile_regs_wait();
            pack_tile(slot, cb_out);
            tile_regs_release();
            cb_push_back(cb_out, 1);
        }
        cb_pop_front(cb_x, tiles);
    }
    reduce_uninit<enforce_fp32>(cb_x);
}

template <PoolType pool>
void choose_dimension() {
    const auto dim = get_arg_val<uint32_t>(Dimension);
    dim == REDUCE_ROW   ? reduce_matrices<pool, REDUCE_ROW>()
    : dim == REDUCE_COL ? reduce_matrices<pool, REDUCE_COL>()
                        : reduce_matrices<pool, REDUCE_SCALAR>();
}

void kernel_main() {
    compute_kernel_hw_startup(cb_x, cb_scaler, cb_out);
    cb_wait_front(cb_scaler, 1);
    const auto pool = get_arg_val<uint32_t>(Pool);
    pool == SUM ? choose_dimension<SUM>() : pool == AVG ? choose_dimension<AVG>() : choose_dimension<MAX>();
}
