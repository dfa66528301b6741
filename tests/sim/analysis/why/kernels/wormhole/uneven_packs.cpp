// Packs three runs of each face that begin and end within rows, so that every block has datums of several.
#include "../../../../../../examples/common.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_x = 0, cb_out = 16;

template <uint32_t first, uint32_t last, bool ends_tile = false>
ALWI void pack_run() {
    TTI_SETADCXX(p_setadc::PAC, last, first);
    llk::issue(llk::pack::pack_all(llk::pack::first_row, ends_tile));
}

ALWI void pack_tiles_in_runs() {
    constexpr uint32_t instructions = 6;
    llk::record(0, instructions);
    pack_run<3, 7>();
    pack_run<9, 20>();
    pack_run<0, 238, true>();
    llk::program_loops({.body = llk::replay(0, instructions)});
}

void kernel_main() {
    compute_kernel_hw_startup(cb_x, cb_out);
    copy_tile_init(cb_x);
    PACK(pack_tiles_in_runs());
    cb_wait_front(cb_x, 1);
    tile_regs_acquire();
    copy_tile(cb_x, 0, 0);
    pack_result(cb_out);
    cb_pop_front(cb_x, 1);
}
