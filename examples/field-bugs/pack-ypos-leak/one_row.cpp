// Packs the first row of each face, as a pool with faces one row high does.
#include "../../common.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_x = 0, cb_rows = 16;
constexpr bool fixed = get_compile_time_arg_val(0) != 0;

ALWI void pack_one_row_a_face() {
    TTI_SETADCXX(p_setadc::PAC, 16 - 1, 0);
    for (uint32_t packer = 0; packer < llk::pack::packer_count && fixed; ++packer) {
        llk::write_config(PACK_COUNTERS_SEC0_pack_reads_per_xy_plane_ADDR32 + packer,
                          1 << PACK_COUNTERS_SEC0_pack_reads_per_xy_plane_SHAMT);
    }
#ifndef ARCH_WORMHOLE  // one packer visits the four faces
    constexpr uint32_t first_row = 1;
    llk::program_loops({.inner = llk::faces_per_tile,
                        .body = llk::pack::pack_rows(llk::pack::next_face, false, first_row),
                        .inner_last = llk::pack::pack_rows(llk::pack::end_tile, true, first_row)});
#endif
}

void kernel_main() {
    compute_kernel_hw_startup(cb_x, cb_rows);
    PACK(pack_one_row_a_face());
    copy_tile_init(cb_x);
    cb_wait_front(cb_x, 1);
    tile_regs_acquire();
    copy_tile(cb_x, 0, 0);
    pack_result(cb_rows);
}
