// Copies a tile from each of two buffers of different formats, with the calls that older kernels use.
#include "api/compute/eltwise_unary/eltwise_unary.h"

constexpr uint32_t first = 0, second = 1, out = 16;

ALWI void copy_from(uint32_t cb) {
    cb_wait_front(cb, 1);
    cb_reserve_back(out, 1);
    acquire_dst();
    copy_tile(cb, 0, 0);
    pack_tile(0, out);
    release_dst();
    cb_push_back(out, 1);
}

void kernel_main() {
    unary_op_init_common(first, out);
    copy_tile_to_dst_init_short(first);
    copy_from(first);
    copy_tile_to_dst_init_short_with_dt(first, second);
    copy_from(second);
}
