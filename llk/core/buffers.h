// The compute threads' side of the circular buffers.
#pragma once

#include "core/formats.h"
#include "core/tensix.h"
#include "firmware/trisc.h"

namespace tilesim::llk {

using firmware::cursors;

// A buffer that the job lacks has no address, and packing into it would overwrite the firmware. For a constant index
// the check costs nothing.
ALWI void halt_unless_declared(uint32_t cb) {
    if (cb >= firmware::circular_buffer_count || ((job_buffers >> cb) & 1) == 0) {
        asm volatile("ebreak");
    }
}

// Unpackers and the packer address L1 in 16-byte units, and skip one unit for a tile header that tiles no longer have.
ALWI uint32_t tile_address(uint32_t cb, uint32_t tile) {
    halt_unless_declared(cb);
    return (cursors[cb].address + tile * cursors[cb].page_size) / 16 - 1;
}

// The count travels through the Tensix thread, so that it changes only when `units` have finished with the pages.
ALWI void pass_pages(uint32_t cb, uint32_t pages, uint32_t counter, uint32_t units) {
    constexpr uint32_t storereg_window = 0xFFB00000;
    halt_unless_declared(cb);
    cursors[cb].advance(pages);
    load_gpr_low(gpr::page_count, cursors[cb].passed);
    issue(TT_OP_STALLWAIT(p_stall::STALL_THCON, units));
    issue(TT_OP_STOREREG(gpr::page_count, (counter - storereg_window) / 4));
}

ALWI void wait_for_pages(uint32_t cb, uint32_t pages) {
    while (cursors[cb].filled_pages(word_at(firmware::pushed_counter(cb))) < pages) {
    }
}

ALWI void pop_pages(uint32_t cb, uint32_t pages) {
    pass_pages(cb, pages, firmware::popped_counter(cb), p_stall::UNPACK);
}

ALWI void wait_for_room(uint32_t cb, uint32_t pages) {
    while (cursors[cb].free_pages(word_at(firmware::popped_counter(cb))) < pages) {
    }
}

// Tiles packed into each buffer since its last push.
inline uint16_t packed_tiles[firmware::circular_buffer_count];

ALWI void push_pages(uint32_t cb, uint32_t pages) {
    packed_tiles[cb] = 0;
    pass_pages(cb, pages, firmware::pushed_counter(cb), p_stall::PACK);
}

}  // namespace tilesim::llk
