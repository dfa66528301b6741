// Runs one operation over every slot of Dst, several times. The job supplies SETUP and STEP, and may supply FINISH.
// STEP folds input tile `in` into slot `slot`.
#include "api/compute/bcast.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/matmul.h"
#include "api/compute/reduce.h"
#include "api/compute/tile_move_copy.h"
#include "api/compute/transpose_wh.h"

constexpr uint32_t a = tt::CBIndex::c_0, b = tt::CBIndex::c_1, spare = tt::CBIndex::c_2, out = tt::CBIndex::c_16;

void kernel_main() {
    constexpr uint32_t slots = get_compile_time_arg_val(0);
    const auto rounds = get_arg_val<uint32_t>(0);
    const auto depth = get_arg_val<uint32_t>(1);
    SETUP;

    for (uint32_t round = 0; round < rounds; ++round) {
        cb_wait_front(a, slots * depth);
        cb_wait_front(b, slots * depth);
        tile_regs_acquire();
        for (uint32_t in = 0; in < slots * depth; ++in) {
            const uint32_t slot = in / depth;
            STEP;
        }
        tile_regs_commit();
        cb_pop_front(a, slots * depth);
        cb_pop_front(b, slots * depth);

        cb_reserve_back(out, slots);
        tile_regs_wait();
        for (uint32_t slot = 0; slot < slots; ++slot) {
#ifdef PACK_BACKWARDS
            pack_tile<true>(slots - 1 - slot, out, slots - 1 - slot);
#else
            pack_tile(slot, out);
#endif
        }
        tile_regs_release();
        cb_push_back(out, slots);
    }
#ifdef FINISH
    FINISH;
#endif
}
