// The sigmoid of each value, on the vector unit, written against tt-metal 0.59.
#include "compute_kernel_api.h"
#include "compute_kernel_api/eltwise_unary/eltwise_unary.h"
#include "compute_kernel_api/tile_move_copy.h"
#include "debug/dprint.h"

constexpr uint32_t cb_x = 0, cb_out = 16;

namespace NAMESPACE {
void MAIN {
    const auto tiles = get_arg_val<uint32_t>(0);
    init_sfpu(cb_x, cb_out);
    sigmoid_tile_init();

    for (uint32_t tile = 0; tile < tiles; ++tile) {
        cb_wait_front(cb_x, 1);
        const SliceRange corner{.h0 = 0, .h1 = 1, .hs = 1, .w0 = 0, .w1 = 4, .ws = 1};
        DPRINT_UNPACK(DPRINT << "tile " << tile << " begins " << TSLICE(cb_x, 0, corner));
        tile_regs_acquire();
        copy_tile(cb_x, 0, 0);
        sigmoid_tile(0);
        tile_regs_commit();
        cb_pop_front(cb_x, 1);

        cb_reserve_back(cb_out, 1);
        tile_regs_wait();
        pack_tile(0, cb_out);
        tile_regs_release();
        cb_push_back(cb_out, 1);
    }
}
}  // namespace NAMESPACE
