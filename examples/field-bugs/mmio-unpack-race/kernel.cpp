// The unpack core stores a tile's address and starts the unpacker, while the pack thread keeps the configuration unit
// busy with WRCFGs. The fix makes the unpacker wait for the store.
#include "../../common.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_earlier = 0, cb_x = 1, cb_out = 16;
constexpr bool fixed = get_compile_time_arg_val(0) != 0;

// These line the two threads up, as chance did on the card.
constexpr uint32_t ready = semaphore::FPU_SFPU, cue = semaphore::PACK_DONE;

#ifdef TRISC_UNPACK
ALWI void unpack_x() {
    using namespace llk::unpack;
    claim_context();
    point_at(SrcA, llk::tile_address(cb_earlier, 0));
    const uint32_t address = llk::tile_address(cb_x, 0);
    llk::take(ready);
    llk::drain();
    llk::semaphore_word(cue) = 0;
    asm volatile(".rept 16\n nop\n .endr");
    point_at(SrcA, address);
    if (fixed) {
        TTI_STALLWAIT(p_stall::STALL_UNPACK, p_stall::TRISC_CFG);
    }
    llk::run_loops();
}
#endif

#ifdef TRISC_PACK
ALWI void clear_row_masks() {
    constexpr uint32_t clear =
        TT_OP_WRCFG(llk::gpr::zero, p_cfg::WRCFG_32b, TILE_ROW_SET_MAPPING_1_row_set_mapping_0_ADDR32);
    llk::program_loops({.inner = 30, .body = clear});
    TTI_SEMPOST(semaphore::t6_sem(ready));
    TTI_SEMWAIT(p_stall::STALL_CFG, semaphore::t6_sem(cue), p_stall::STALL_ON_ZERO);
    llk::run_loops();
    llk::pack::program_tile();
    TTI_SEMGET(semaphore::t6_sem(cue));
}
#endif

void kernel_main() {
    compute_kernel_hw_startup(cb_x, cb_out);
    copy_tile_init(cb_x);
    cb_wait_front(cb_earlier, 1);
    cb_wait_front(cb_x, 1);
    tile_regs_acquire();
    PACK(clear_row_masks());
    UNPACK(unpack_x());
    MATH(llk::math::run_tile(0));
    pack_result(cb_out);
}
