// A copy of one tile, with one more pair of accesses. Each scene has its synchronisation only if ORDERED is 1.
#include "../../../examples/common.h"
#include "api/compute/tile_move_copy.h"

#ifndef SCENE
#define SCENE dst_hand_over
#define ORDERED 1
#endif

enum Scene : uint8_t {
    dst_hand_over,
    dst_release,
    late_store,
    automatic_sync,
    shared_word,
    same_value,
    src_clear,
    polled_flag,
    late_offset
};

constexpr uint32_t cb_x = 0, cb_out = 16;
constexpr Scene scene = SCENE;
constexpr bool ordered = ORDERED != 0;
constexpr uint32_t flag_address = 0x170000;

ALWI void linger() { asm volatile(".rept 250\n nop\n .endr"); }
ALWI void set_relu(bool on) { llk::write_field(TENSIX_FIELD(STACC_RELU_ApplyRelu), on); }

#ifdef TRISC_UNPACK
// The UNPACR after the WRCFG gets the old offset. That does no harm if the tile replaces its rows before they are read.
ALWI void unpack_after_offset() {
    llk::unpack::claim_context();
    llk::unpack::point_at(SrcA, llk::tile_address(cb_x, 0));
    TTI_STALLWAIT(p_stall::STALL_UNPACK | p_stall::STALL_CFG, p_stall::TRISC_CFG);
    llk::write_config(THCON_SEC0_REG7_Offset_address_ADDR32, 1);
    TTI_WRCFG(llk::gpr::zero, p_cfg::WRCFG_32b, THCON_SEC0_REG7_Offset_address_ADDR32);
    if (ordered) {
        TTI_UNPACR(SrcA, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1);
    }
    llk::run_loops();
}

ALWI void unpack_tile() {
    if (scene == late_offset) {
        return unpack_after_offset();
    }
    if (scene == shared_word) {  // the pack thread sets another field of this word
        ordered ? llk::write_field(TENSIX_FIELD(STACC_RELU_ReluThreshold), 0)
                : llk::write_config(STACC_RELU_ReluThreshold_ADDR32, 0);
    }
    if (scene != late_store && scene != automatic_sync) {
        return llk::unpack::one_tile(SrcA, cb_x, 0);
    }
    if (ordered && scene == automatic_sync) {
        TTI_SETC16(TENSIX_TRISC_SYNC_TrackGlobalCfg_ADDR32,
                   TENSIX_TRISC_SYNC_TrackGlobalCfg_MASK | TENSIX_TRISC_SYNC_TrackTensixInstructions_MASK);
    }
    llk::unpack::claim_context();
    llk::drain();
    llk::unpack::point_at(SrcA, llk::tile_address(cb_x, 0));
    if (ordered && scene == late_store) {
        TTI_STALLWAIT(p_stall::STALL_UNPACK, p_stall::TRISC_CFG);
    }
    llk::run_loops();
}
#endif

#ifdef TRISC_MATH
ALWI void before_math() {
    if (scene == polled_flag) {
        set_relu(true);
        llk::drain();
        llk::word_at(flag_address) = 1;
    }
    if (scene == src_clear) {
        linger();
        if (ordered) {
            TTI_STALLWAIT(p_stall::STALL_MATH, p_stall::SRCA_VLD);
        }
        TTI_ZEROSRC(0, 1, 0, 1);
    }
}
#endif

#ifdef TRISC_PACK
ALWI void pack_once() {
    if (scene == shared_word) {
        linger();
        set_relu(true);
    }
    if (scene == polled_flag) {
        linger();
        while (ordered && llk::word_at(flag_address) == 0) {
        }
        set_relu(false);
    }
    if (scene == dst_hand_over && !ordered) {
        linger();
    } else {
        tile_regs_wait();
    }
    pack_tile(0, cb_out);
    if (scene == dst_release && !ordered) {
        TTI_ZEROACC(p_zeroacc::CLR_ALL, 0, 0, ADDR_MOD_1, 0);
    }
    tile_regs_wait();
    tile_regs_release();
}
#endif

void kernel_main() {
    compute_kernel_hw_startup(cb_x, cb_out);
    copy_tile_init(cb_x);
    cb_wait_front(cb_x, 1);
    tile_regs_acquire();
    UNPACK(unpack_tile());
    MATH(before_math());
    MATH(llk::math::run_tile(0));
    tile_regs_commit();
    if (scene == same_value) {
        MATH(set_relu(!ordered));
    }
    cb_reserve_back(cb_out, 1);
    PACK(pack_once());
    cb_push_back(cb_out, 1);
}
