// Packs two tiles back to back, with a new address for each. The fix waits for the packer before the address is
// written, and leaves a cycle for it to land.
#include "../../common.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_first = 0, cb_second = 1, cb_out = 16;
constexpr bool fixed = get_compile_time_arg_val(0) != 0;

#ifdef TRISC_PACK
ALWI void pack_to_page(uint32_t slot) {
    llk::issue(llk::pack::go_to_slot(slot));
    llk::load_gpr(llk::gpr::output_address, llk::tile_address(cb_out, slot));
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::THCON | (fixed ? p_stall::PACK : 0));
    TTI_WRCFG(llk::gpr::output_address, p_cfg::WRCFG_32b, THCON_SEC0_REG1_L1_Dest_addr_ADDR32);
    if (fixed) {
        TTI_DMANOP;
    }
    llk::run_loops();
    TTI_SETADCZW(p_setadc::PAC, 0, 0, 0, 0, 0b0101);
}
#endif

void kernel_main() {
    compute_kernel_hw_startup(cb_first, cb_out);
    copy_tile_init(cb_first);
    cb_wait_front(cb_first, 1);
    cb_wait_front(cb_second, 1);
    tile_regs_acquire();
    copy_tile(cb_first, 0, 0);
    copy_tile(cb_second, 0, 1);
    tile_regs_commit();
    cb_reserve_back(cb_out, 2);
    tile_regs_wait();
    pack_tile(0, cb_out);
    PACK(pack_to_page(1));
    tile_regs_release();
    cb_push_back(cb_out, 2);
}
