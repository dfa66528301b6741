// Takes the exponential of tiles on the vector unit.
#include "../common.h"
#include "api/compute/eltwise_unary/eltwise_unary.h"
#include "api/compute/eltwise_unary/exp.h"

constexpr uint32_t cb_a = 0, cb_out = 16;

void kernel_main() {
    const auto tiles = get_arg_val<uint32_t>(0);
    init_sfpu(cb_a, cb_out);
    exp_tile_init();

    for (uint32_t tile = 0; tile < tiles; ++tile) {
        cb_wait_front(cb_a, 1);
        tile_regs_acquire();
        copy_tile(cb_a, 0, 0);
        cb_pop_front(cb_a, 1);
        exp_tile(0);
        pack_result(cb_out);
    }
}
