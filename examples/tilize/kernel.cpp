// Reads each four pages as a row-major matrix of 32x128, and writes its four tiles.
#include "../common.h"
#include "api/compute/tilize.h"

constexpr uint32_t cb_a = 0, cb_out = 16, block = 4;

void kernel_main() {
    compute_kernel_hw_startup(cb_a, cb_out);
    tilize_init(cb_a, block, cb_out);
    for_each_block(cb_a, cb_out, get_arg_val<uint32_t>(0), block, [] { tilize_block(cb_a, block, cb_out); });
    tilize_uninit(cb_a, cb_out);
}
