// Fills a buffer of 96 pages just as its counters wrap, at 0x10020 pushed and 0xFFC0 popped, and reserves again.
#include "../../common.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_old = 0, cb_new = 1, cb_out = 16, cb_ring = 24;
constexpr uint32_t ring_pages = 96, batch = 32, popped_before = 0xFFC0;
constexpr bool fixed = get_compile_time_arg_val(0) != 0;

ALWI void reserve_in_32_bits(uint32_t pages) {
    const uint32_t pushed = llk::cursors[cb_ring].passed;
    while (ring_pages - (pushed - llk::word_at(tilesim::firmware::popped_counter(cb_ring))) < pages) {
    }
}

ALWI void reserve(uint32_t pages) {
    if constexpr (fixed) {
        cb_reserve_back(cb_ring, pages);
    } else {
        PACK(reserve_in_32_bits(pages));
    }
}

// Only the first page gets data.
ALWI void produce(uint32_t cb_source, uint32_t pages) {
    cb_wait_front(cb_source, 1);
    tile_regs_acquire();
    copy_tile(cb_source, 0, 0);
    tile_regs_commit();
    reserve(pages);
    tile_regs_wait();
    pack_tile(0, cb_ring);
    tile_regs_release();
    cb_push_back(cb_ring, pages);
}

ALWI void fall_behind() {
    for (uint32_t cycle = 0; cycle < 2000; ++cycle) {
        TTI_NOP;
    }
}

void kernel_main() {
    compute_kernel_hw_startup(cb_old, cb_out);
    copy_tile_init(cb_old);
    for (uint32_t pages = 0; pages < popped_before; pages += batch) {
        reserve(batch);
        cb_push_back(cb_ring, batch);
        cb_wait_front(cb_ring, batch);
        cb_pop_front(cb_ring, batch);
    }
    produce(cb_old, ring_pages);
    produce(cb_new, batch);

    cb_wait_front(cb_ring, ring_pages);
    UNPACK(fall_behind());
    tile_regs_acquire();
    copy_tile(cb_ring, 0, 0);
    cb_pop_front(cb_ring, batch);
    pack_result(cb_out);
}
