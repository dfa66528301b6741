// Puts each four tiles side by side, and writes them as a row-major matrix of 32x128.
#include "../common.h"
#include "api/compute/pack_untilize.h"

constexpr uint32_t cb_a = 0, cb_out = 16, block = 4;

void kernel_main() {
    compute_kernel_hw_startup(cb_a, cb_out);
    pack_untilize_init<block>(cb_a, cb_out);
    for_each_block(cb_a, cb_out, get_arg_val<uint32_t>(0), block, [] { pack_untilize_block<block>(cb_a, 1, cb_out); });
    pack_untilize_uninit(cb_out);
}
