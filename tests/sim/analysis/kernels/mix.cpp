// Loads each part of the tile as far as its runtime arguments say, so that any of them can be the bottleneck.
#include "api/compute/eltwise_unary/exp.h"
#include "api/compute/matmul.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_a = 0, cb_b = 1, cb_out = 16;

void kernel_main() {
    const auto tiles = get_arg_val<uint32_t>(0);
    const auto operations = get_arg_val<uint32_t>(1);
    const auto exponentials = get_arg_val<uint32_t>(2);
    const auto packs = get_arg_val<uint32_t>(3);
    [[maybe_unused]] const auto idle_rounds = get_arg_val<uint32_t>(4);
    mm_init(cb_a, cb_b, cb_out);
#ifdef COPY
    copy_tile_init(cb_a);
#endif
    exp_tile_init();

    for (uint32_t tile = 0; tile < tiles; ++tile) {
        cb_wait_front(cb_a, 1);
        cb_wait_front(cb_b, 1);
        tile_regs_acquire();
        for (uint32_t round = 0; round < operations; ++round) {
#ifdef COPY
            copy_tile(cb_a, 0, 0);
#else
            matmul_tiles(cb_a, cb_b, 0, 0, 0);
#endif
        }
        for (uint32_t round = 0; round < exponentials; ++round) {
            exp_tile(0);
        }
        tile_regs_commit();
        cb_pop_front(cb_a, 1);
        cb_pop_front(cb_b, 1);

        cb_reserve_back(cb_out, 1);
        tile_regs_wait();
        for (uint32_t round = 0; round < packs; ++round) {
            pack_tile<true>(0, cb_out, 0);
        }
        tile_regs_release();
        cb_push_back(cb_out, 1);
#ifdef TRISC_PACK
        for (uint32_t round = 0, value = tiles; round < idle_rounds; ++round) {
            asm volatile("divu %0, %1, %0" : "+r"(value) : "r"(~0U));
        }
#endif
    }
}
