// Copies tiles like examples/copy. Before that, the unpack core may wait for a semaphore, write a page of its input
// buffer over that of another core, and then set that core's semaphore.
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_a = 0, cb_out = 16;

#ifdef TRISC_UNPACK
using namespace tilesim::firmware;

// Writes over NoC 1, which the firmware's movers leave alone, to the same address of the other core.
ALWI void send(uint32_t from, uint32_t to, uint32_t bytes, uint32_t x, uint32_t y) {
    constexpr uint32_t noc = noc_registers + 0x10000, acknowledged = noc + 0x204, write_with_response = 0x12;
    constexpr uint32_t source = 0, target = 3, coordinates = 2, control = 7, length = 8, start = 16;
    const uint32_t before = word_at(acknowledged);
    word_at(noc, source) = from;
    word_at(noc, source + coordinates) = launch_message().worker.x | launch_message().worker.y << 6;
    word_at(noc, target) = to;
    word_at(noc, target + coordinates) = x | y << 6;
    word_at(noc, control) = write_with_response;
    word_at(noc, length) = bytes;
    word_at(noc, start) = 1;
    while (word_at(acknowledged) == before) {
    }
}

ALWI void talk() {
    const auto awaited = get_arg_val<uint32_t>(1);
    const auto x = get_arg_val<uint32_t>(2);
    const auto y = get_arg_val<uint32_t>(3);
    while (word_at(semaphore_address) < awaited) {
    }
    if (x != 0) {
        const CircularBuffer& buffer = launch_message().buffers[cb_a];
        send(buffer.address, buffer.address, buffer.page_size, x, y);
        send(semaphore_address + semaphore_spacing, semaphore_address, sizeof(uint32_t), x, y);  // semaphore 1 holds 1
    }
}
#endif

void kernel_main() {
    const auto tiles = get_arg_val<uint32_t>(0);
    compute_kernel_hw_startup(cb_a, cb_out);
    copy_tile_init(cb_a);
    cb_wait_front(cb_a, 1);
    UNPACK(talk());
    for (uint32_t tile = 0; tile < tiles; ++tile) {
        cb_wait_front(cb_a, 1);
        tile_regs_acquire();
        copy_tile(cb_a, 0, 0);
        tile_regs_commit();
        cb_pop_front(cb_a, 1);
        cb_reserve_back(cb_out, 1);
        tile_regs_wait();
        pack_tile(0, cb_out);
        tile_regs_release();
        cb_push_back(cb_out, 1);
    }
}
