// Copies, transposes or subtracts tile by tile, as the first argument says.
#include "../../../../examples/common.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/tile_move_copy.h"
#include "api/compute/transpose_wh.h"

constexpr uint32_t cb_a = 0, cb_b = 1, cb_out = 16;

enum Action : uint32_t { Copy, Transpose, Subtract };

void kernel_main() {
    const auto action = get_arg_val<uint32_t>(0);
    compute_kernel_hw_startup(cb_a, cb_b, cb_out);
    if (action == Copy) {
        copy_tile_init(cb_a);
    } else if (action == Transpose) {
        transpose_wh_init(cb_a, cb_out);
    } else {
        sub_tiles_init(cb_a, cb_b);
    }
    for (uint32_t tile = 0; tile < get_arg_val<uint32_t>(1); ++tile) {
        cb_wait_front(cb_a, 1);
        cb_wait_front(cb_b, 1);
        tile_regs_acquire();
        if (action == Copy) {
            copy_tile(cb_a, 0, 0);
        } else if (action == Transpose) {
            transpose_wh_tile(cb_a, 0, 0);
        } else {
            sub_tiles(cb_a, cb_b, 0, 0, 0);
        }
        pack_result(cb_out);
        cb_pop_front(cb_a, 1);
        cb_pop_front(cb_b, 1);
    }
}
