// Does the work that the define WORK names on blocks of tiles. The runtime argument counts the tiles.
#include "../../../examples/common.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/eltwise_unary/eltwise_unary.h"
#include "api/compute/eltwise_unary/exp.h"
#include "api/compute/eltwise_unary/rounding.h"
#include "api/compute/matmul.h"
#include "api/compute/pack_untilize.h"
#include "api/compute/reduce.h"
#include "api/compute/tilize.h"
#include "api/compute/transpose_wh.h"
#include "functions.h"

#ifndef WORK
#define WORK copy
#endif

namespace work {

constexpr uint32_t a = 0, b = 1, out = 16, block = get_compile_time_arg_val(0);

template <typename Convert>
ALWI void each_block(Convert convert) {
    for_each_block(a, out, get_arg_val<uint32_t>(0), block, convert);
}

// `step` computes the slot of Dst that has its tile's index.
template <typename Step>
ALWI void through_dst(Step step) {
    tile_regs_acquire();
    for (uint32_t tile = 0; tile < block; ++tile) {
        step(tile);
    }
    tile_regs_commit();
    tile_regs_wait();
    for (uint32_t tile = 0; tile < block; ++tile) {
        pack_tile(tile, out);
    }
    tile_regs_release();
}

template <typename Step>
ALWI void each_tile(Step step) {
    each_block([step] { through_dst(step); });
}

template <typename Step>
ALWI void each_pair(Step step) {
    each_block([step] {
        cb_wait_front(b, block);
        through_dst(step);
        cb_pop_front(b, block);
    });
}

ALWI void matmul() {
    mm_init(a, b, out);
    each_pair([](uint32_t tile) { matmul_tiles(a, b, tile, tile, tile); });
}

ALWI void add() {
    binary_op_init_common(a, b, out);
    add_tiles_init(a, b);
    each_pair([](uint32_t tile) { add_tiles(a, b, tile, tile, tile); });
}

ALWI void multiply() {
    binary_op_init_common(a, b, out);
    mul_tiles_init(a, b);
    each_pair([](uint32_t tile) { mul_tiles(a, b, tile, tile, tile); });
}

ALWI void copy() {
    compute_kernel_hw_startup(a, out);
    copy_tile_init(a);
    each_tile([](uint32_t tile) { copy_tile(a, tile, tile); });
}

ALWI void transpose() {
    transpose_wh_init(a, out);
    each_tile([](uint32_t tile) { transpose_wh_tile(a, tile, tile); });
}

template <PoolType pool, ReduceDim dim>
ALWI void reduce() {
    compute_kernel_hw_startup(a, b, out);
    reduce_init<pool, dim>(a, b, out);
    cb_wait_front(b, 1);
    each_tile([](uint32_t tile) { reduce_tile<pool, dim>(a, b, tile, 0, tile); });
    reduce_uninit();
}

ALWI void tilize() {
    compute_kernel_hw_startup(a, out);
    tilize_init(a, block, out);
    each_block([] { tilize_block(a, block, out); });
    tilize_uninit(a, out);
}

ALWI void untilize() {
    compute_kernel_hw_startup(a, out);
    pack_untilize_init<block>(a, out);
    each_block([] { pack_untilize_block<block>(a, 1, out); });
    pack_untilize_uninit(out);
}

template <void (*init)(), void (*apply)(uint32_t)>
ALWI void unary() {
    init_sfpu(a, out);
    init();
    each_tile([](uint32_t tile) {
        copy_tile(a, tile, tile);
        apply(tile);
    });
}

ALWI void own_init() {
    MATH(llk::sfpu::init());
    MATH(functions::load_constants());
}

template <void (*function)()>
ALWI void own_tile([[maybe_unused]] uint32_t slot) {
    MATH(llk::sfpu::map_tile<function>(slot));
}

template <void (*function)()>
ALWI void own() {
    unary<own_init, own_tile<function>>();
}

}  // namespace work

void kernel_main() { work::WORK(); }
