// At the start one core clears the debug features, and the math core sets bit 11, so that a 16-bit copy reaches the
// high halves of a 32-bit Dst. The fix has the math core do both.
#include "../../common.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_x = 0, cb_out = 16;
constexpr bool fixed = get_compile_time_arg_val(0) != 0;

// A slow start makes the clear late.
ALWI void clear_debug_features() {
    asm volatile(".rept 40\n nop\n .endr");
    llk::set_debug_bit_11(false);
}

void kernel_main() {
    if (fixed) {
        MATH(clear_debug_features());
    } else {
        UNPACK(clear_debug_features());
    }
    MATH(llk::set_debug_bit_11(true));
    compute_kernel_hw_startup(cb_x, cb_out);
    copy_tile_init(cb_x);
    cb_wait_front(cb_x, 1);
    tile_regs_acquire();
    MATH(llk::math::set_wide_dst(false));
    copy_tile(cb_x, 0, 0);
    MATH(llk::math::wait_before_configuring());
    MATH(llk::math::set_wide_dst(true));
    pack_result(cb_out);
    MATH(llk::math::wait_until_packed());
    MATH(llk::set_debug_bit_11(false));
}
