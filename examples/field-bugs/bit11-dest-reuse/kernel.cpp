// Multiplies two Float32 tiles by a third, one in each half of Dst, which is reused as SrcB.
#include "../../common.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_x = 0, cb_factor = 1, cb_out = 16;
constexpr uint32_t stay = ADDR_MOD_1;
constexpr bool sets_bit_11 = get_compile_time_arg_val(0) != 0, clears_wide_faces = get_compile_time_arg_val(1) != 0;

// ELWMUL adds to Dst, so each face is cleared once it is safe in SrcB. A 32-bit face fills two 16-bit ones.
ALWI void clear_face(uint32_t face) {
    const uint32_t first = llk::dst_row_of(0) / llk::face_rows + 2 * face;
    if constexpr (clears_wide_faces) {
        TT_PUSH(llk::chip::clear_dst(p_zeroacc::CLR_16, true, stay, first / 2));
    } else {
        TT_PUSH(llk::chip::clear_dst(p_zeroacc::CLR_16, false, stay, first));
        TT_PUSH(llk::chip::clear_dst(p_zeroacc::CLR_16, false, stay, first + 1));
    }
}

ALWI void multiply_in_place() {
    llk::math::init_binary<ELWMUL>(false);
    llk::math::set_address_modifier(stay, {});
    llk::math::select_slot(0);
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
    MATH(llk::set_debug_bit_11(sets_bit_11));  // as the vendor's set-up did for every 32-bit format
    compute_kernel_hw_startup(cb_x, cb_out);
    cb_wait_front(cb_x, 2);
    cb_wait_front(cb_factor, 1);
    for (uint32_t tile = 0; tile < 2; ++tile) {
        tile_regs_acquire();
        copy_tile_init(cb_x);
        copy_tile(cb_x, tile, 0);
        UNPACK(llk::unpack::one_tile(SrcA, cb_factor, 0));
        MATH(multiply_in_place());
        pack_result(cb_out);
    }
    MATH(llk::math::wait_until_packed());
    MATH(llk::set_debug_bit_11(false));
}
