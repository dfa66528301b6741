// What every math operation needs: address modifiers, its place in Dst, and the hand-over of Dst to the packer.
#pragma once

#include "core/dst_half.h"
#include "core/tensix.h"

#ifdef ARCH_WORMHOLE
#include "wormhole/math.h"
#else
#include "blackhole/math.h"
#endif

namespace tilesim::llk::math {

// One matrix instruction covers this many rows.
constexpr uint32_t block_rows = 8;

// How an instruction moves a row counter afterwards. Each counter has a mark that it can return to.
struct Step {
    uint32_t rows = 0;
    bool from_mark = false;  // the mark moves by `rows`, and the counter goes there
    bool to_zero = false;    // both go to zero
    bool set_mark = false;   // Dst only: the counter moves by `rows`, and the mark goes there
};

struct AddressModifier {
    Step a;
    Step b;
    Step dst;
    uint32_t next_phase = 0;
    bool first_phase = false;
    bool other_four = false;  // where instructions can name only four modifiers, switches between the two sets
};

ALWI constexpr uint32_t encode(Step step, uint32_t row_bits) {
    return step.rows | (step.from_mark | step.to_zero << 1 | step.set_mark << 2) << row_bits;
}

ALWI void set_address_modifier(uint32_t index, AddressModifier modifier) {
    const uint32_t phase = modifier.next_phase | modifier.first_phase << 2;
    issue(TT_OP_SETC16(ADDR_MOD_AB_SEC0_SrcAIncr_ADDR32 + index * chip::modifier_stride,
                       encode(modifier.a, 6) | encode(modifier.b, 6) << 8));
    issue(TT_OP_SETC16(ADDR_MOD_DST_SEC0_DestIncr_ADDR32 + index, encode(modifier.dst, 10) | phase << 13));
    issue(TT_OP_SETC16(ADDR_MOD_BIAS_SEC0_BiasIncr_ADDR32 + index, modifier.other_four));
}

// Returns Src banks to the unpackers and zeroes counters.
ALWI constexpr uint32_t release(uint32_t banks, uint32_t counters) { return TT_OP_SETRWC(banks, 0, 0, 0, 0, counters); }

ALWI void finish_init() {
    TTI_SETC16(CLR_DVALID_SrcA_Disable_ADDR32, 0);
    issue(release(p_setrwc::CLR_NONE, p_setrwc::SET_ABD_F));
}

ALWI void select_slot(uint32_t slot, uint32_t row = 0) {
    issue(TT_OP_SETC16(DEST_TARGET_REG_CFG_MATH_Offset_ADDR32, dst_row_of(slot) + row));
}

ALWI void run_tile(uint32_t slot, uint32_t runs = 1) {
    select_slot(slot);
#pragma GCC unroll 4
    for (uint32_t run = 0; run < runs; ++run) {
        run_loops();
    }
    issue(release(p_setrwc::CLR_NONE, p_setrwc::SET_D));
}

// The semaphore counts the parts of Dst that wait for the packer.
constexpr uint32_t dst_semaphore = semaphore::t6_sem(semaphore::MATH_PACK);

ALWI void wait_until_packed() {
    drain();
    while (semaphore_word(semaphore::MATH_PACK) != 0) {
    }
}

ALWI void configure() {
    wait_until_packed();
    TTI_SEMINIT(full_sync ? 1 : 2, 0, dst_semaphore);
    if constexpr (direct_buffers != 0) {
        TTI_SEMINIT(2, 0, semaphore::t6_sem(semaphore::MATH_DONE));
        TTI_SEMINIT(1, 0, semaphore::t6_sem(semaphore::UNPACK_TO_DEST));
    }
    use_first_dst_half();
    select_slot(0);
    wait_before_configuring();
    set_wide_dst(wide_dst);
    write_field(TENSIX_FIELD(ALU_ACC_CTRL_SFPU_Fp32_enabled), wide_dst);
    write_field(TENSIX_FIELD(ALU_ACC_CTRL_INT8_math_enabled), is_in(leading_format, byte_integers));
}

ALWI void acquire_dst() {
    TTI_SEMWAIT(p_stall::STALL_MATH | p_stall::STALL_SFPU | p_stall::STALL_SYNC, dst_semaphore, p_stall::STALL_ON_MAX);
}

ALWI void post_when_idle(uint32_t semaphores) {
    TTI_STALLWAIT(p_stall::STALL_SYNC, p_stall::MATH | p_stall::WAIT_SFPU);
    issue(TT_OP_SEMPOST(semaphores));
}

ALWI void commit_dst() {
    post_when_idle(dst_semaphore);
    if constexpr (!full_sync) {
        use_other_dst_half();
        TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::MATH | p_stall::WAIT_SFPU);
        select_slot(0);
    }
}

}  // namespace tilesim::llk::math
