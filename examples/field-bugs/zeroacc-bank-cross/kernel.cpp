// Multiplies slot 7 by a tile, reusing Dst as SrcB. Slot 15, in the other half of Dst, is only a bystander.
#include "../../common.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_x = 0, cb_factor = 1, cb_out = 16;
constexpr uint32_t slot = 7, bystander = 15, stay = ADDR_MOD_1;
constexpr bool fixed = get_compile_time_arg_val(0) != 0;

// ELWMUL adds to Dst, so each face is cleared once it is safe in SrcB.
ALWI void clear_face(uint32_t face) {
    if (fixed && face == 3) {
        for (uint32_t row = 0; row < llk::face_rows; ++row) {
            TT_ZEROACC(p_zeroacc::CLR_SPECIFIC, 0, 0, stay, row);
        }
    } else {
        TT_ZEROACC(p_zeroacc::CLR_16, 0, 0, stay, slot * llk::faces_per_tile + face);
    }
}

ALWI void multiply_in_place() {
    llk::math::init_binary<ELWMUL>(false);
    llk::math::set_address_modifier(stay, {});
    llk::math::select_slot(slot);
    for (uint32_t face = 0; face < llk::faces_per_tile; ++face) {
        TTI_STALLWAIT(p_stall::STALL_MATH, p_stall::SRCA_VLD | p_stall::SRCB_VLD);
        for (uint32_t row = 0; row < llk::face_rows; row += 4) {
            TT_MOVD2B(p_mov::DEST_NORM, row, stay, p_movd2b::MOV_4_ROWS, row);
        }
        clear_face(face);
        llk::run_loops();  // above LoFi, this covers one face
    }
}

void kernel_main() {
    compute_kernel_hw_startup(cb_x, cb_out);
    copy_tile_init(cb_x);
    cb_wait_front(cb_x, 1);
    cb_wait_front(cb_factor, 1);
    tile_regs_acquire();
    copy_tile(cb_x, 0, slot);
    copy_tile(cb_x, 0, bystander);
    UNPACK(llk::unpack::one_tile(SrcA, cb_factor, 0));
    MATH(multiply_in_place());
    tile_regs_commit();

    cb_reserve_back(cb_out, 2);
    tile_regs_wait();
    pack_tile(slot, cb_out);
    pack_tile(bystander, cb_out);
    tile_regs_release();
    cb_push_back(cb_out, 2);
}
