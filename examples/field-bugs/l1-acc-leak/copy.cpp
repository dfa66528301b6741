// Copies a tile, after a packer set-up that either turns L1 accumulation off or leaves it as it was.
#include "../../common.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_x = 0, cb_out = 16;
constexpr bool fixed = get_compile_time_arg_val(0) != 0;

void kernel_main() {
    UNPACK(llk::unpack::configure(cb_x, cb_x));
    MATH(llk::math::configure());
    PACK(fixed ? llk::pack::configure(cb_out) : llk::pack::configure_output(cb_out));
    copy_tile_init(cb_x);
    cb_wait_front(cb_x, 1);
    tile_regs_acquire();
    copy_tile(cb_x, 0, 0);
    pack_result(cb_out);
}
