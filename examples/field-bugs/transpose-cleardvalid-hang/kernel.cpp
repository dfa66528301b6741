// Waits for some tiles at once, and then copies, transposes within Dst and packs each of them.
#include "../../common.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_x = 0, cb_out = 16;
constexpr uint32_t tiles = 4, copied = 0, transposed = 1;
constexpr bool fixed = get_compile_time_arg_val(0) != 0;

ALWI void transpose_in_dst() {
    using namespace llk::math;
    init_direct();
    select_slot(copied);
    TTI_STALLWAIT(p_stall::STALL_MATH, p_stall::SRCA_VLD | p_stall::SRCB_VLD);
    for (uint32_t face = 0; face < llk::faces_per_tile; ++face) {
        const uint32_t target = transposed * llk::faces_per_tile + face / 2 + face % 2 * 2;
        load_halves(p_mov::DEST_NORM, upper_scratch, face);
        TTI_TRNSPSRCB;
        for (uint32_t row = 0; row < llk::face_rows; row += 4) {
            TT_MOVB2D(0, upper_scratch + row, ADDR_MOD_0, p_movb2d::MOV_4_ROWS, target * llk::face_rows + row);
        }
    }
    llk::issue(release(p_setrwc::CLR_AB, p_setrwc::SET_ABD));
    if constexpr (!fixed) {
        constexpr uint32_t reset_all_banks = 1;
        TTI_CLEARDVALID(0, reset_all_banks);
    }
}

void kernel_main() {
    const uint32_t at_once = get_arg_val<uint32_t>(0);
    compute_kernel_hw_startup(cb_x, cb_out);
    for_each_block(cb_x, cb_out, tiles, at_once, [&] {
        for (uint32_t tile = 0; tile < at_once; ++tile) {
            tile_regs_acquire();
            copy_tile_init(cb_x);
            copy_tile(cb_x, tile, copied);
            UNPACK(llk::issue(llk::unpack::fill_with_zeros(SrcB)));
            UNPACK(llk::issue(llk::unpack::fill_with_zeros(SrcA)));
            MATH(transpose_in_dst());
            tile_regs_commit();
            tile_regs_wait();
            pack_tile(transposed, cb_out);
            tile_regs_release();
        }
    });
}
