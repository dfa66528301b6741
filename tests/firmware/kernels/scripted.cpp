// Moves tiles between buffers as its runtime arguments say: a count of steps, then for each step
// the source buffer, the destination buffer, a count of batches, and the tiles in a batch.
#include <cstdint>

#include "api/compute/tile_move_copy.h"

constexpr std::uint32_t nowhere = 32;

// Variables with first values, and constructors, are the start code's business.
std::uint32_t next_argument = 1;
const std::uint32_t steps = get_arg_val<std::uint32_t>(0);

std::uint32_t take() { return get_arg_val<std::uint32_t>(next_argument++); }

void copy(uint32_t from, uint32_t tile, uint32_t to) {
    tile_regs_acquire();
    copy_tile(from, tile, 0);
    tile_regs_commit();
    tile_regs_wait();
    pack_tile(0, to);
    tile_regs_release();
}

void kernel_main() {
    compute_kernel_hw_startup(0, 0);
    copy_tile_init(0);
    for (uint32_t step = 0; step < steps; ++step) {
        const uint32_t from = take(), to = take(), batches = take(), tiles = take();
        for (uint32_t batch = 0; batch < batches; ++batch) {
            if (from != nowhere) {
                cb_wait_front(from, tiles);
            }
            if (to != nowhere) {
                cb_reserve_back(to, tiles);
                for (uint32_t tile = 0; from != nowhere && tile < tiles; ++tile) {
                    copy(from, tile, to);
                }
                cb_push_back(to, tiles);
            }
            if (from != nowhere) {
                cb_pop_front(from, tiles);
            }
        }
    }
}
