// Unpacks a tile straight into Dst, and then lends math both source banks, as a transpose within Dst does.
#include "../../common.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_x = 0, cb_moved = 16;
constexpr bool fixed = get_compile_time_arg_val(0) != 0;

// The library's own routine always has the fix.
ALWI void unpack_and_lend_banks() {
    llk::take(semaphore::MATH_DONE);
    llk::unpack::route_unpacker_0(true, llk::dst_row_of(0));
    llk::unpack::claim_context();
    llk::unpack::point_at(SrcA, llk::tile_address(cb_x, 0));
    llk::unpack::start_in_context();
    TTI_STALLWAIT(p_stall::STALL_SYNC, p_stall::UNPACK0);
    TTI_SEMPOST(semaphore::t6_sem(semaphore::UNPACK_TO_DEST));
    llk::unpack::route_unpacker_0(false, 0);
    if constexpr (fixed) {
        llk::unpack::touch_src_a(cb_x);
    }
    llk::unpack::release_context();
    TTI_UNPACR_NOP(SrcA, p_unpacr_nop::UNP_SET_DVALID);
    TTI_UNPACR_NOP(SrcB, p_unpacr_nop::UNP_SET_DVALID);
}

ALWI void return_banks() {
    TTI_STALLWAIT(p_stall::STALL_MATH, p_stall::SRCA_VLD | p_stall::SRCB_VLD);
    TTI_CLEARDVALID(0b11, 0);
}

void kernel_main() {
    compute_kernel_hw_startup(cb_x, cb_moved);
    copy_tile_init(cb_x);
    cb_wait_front(cb_x, 1);
    tile_regs_acquire();
    UNPACK(unpack_and_lend_banks());
    MATH(llk::math::lend_dst(0));
    MATH(return_banks());
    pack_result(cb_moved);
}
