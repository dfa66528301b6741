// Copies one tile. Its runtime arguments are how many bytes of stack to zero first, and the buffer to pack into.
#include "api/compute/tile_move_copy.h"

void kernel_main() {
    const uint stack_bytes = get_arg_val<uint32_t>(0);
    auto* stack = static_cast<volatile char*>(__builtin_alloca(stack_bytes));
    for (uint byte = 0; byte < stack_bytes; ++byte) {
        stack[byte] = 0;
    }

    compute_kernel_hw_startup(0, 16);
    copy_tile_init(0);
    cb_wait_front(0, 1);
    cb_reserve_back(16, 1);
    tile_regs_acquire();
    copy_tile(0, 0, 0);
    tile_regs_commit();
    tile_regs_wait();
    pack_tile(0, get_arg_val<uint32_t>(1));
    tile_regs_release();
    cb_push_back(16, 1);
}
