// Runs of packed tiles, or of single rows that each end a tile. With FEW, the figure is what MANY take more than FEW.
// Without, it is the time from the loop that pushes them until the packer has drained.
#include "pack/tile.h"

#include "tests/accuracy/move/setup.h"

using namespace probe;

#ifdef TRISC_PACK
__attribute__((noipa)) uint32_t time_run(uint32_t count) {
    return warmed([count] {
        const uint32_t start = now();
        for (uint32_t index = 0; index < count; ++index) {
#ifdef ADVANCES
            issue(pack::go_to_slot(index % 4));
            issue(TT_OP_SETADC(p_setadc::PAC, p_setadc::CH_1, p_setadc::SET_W, index));
#endif
            issue(SINGLE_ROWS ? pack::pack_rows(pack::end_tile, true, 1) : TT_OP_MOP(1, 0, 0));
        }
        const uint32_t pushed = now();
        TTI_STALLWAIT(p_stall::STALL_SYNC, p_stall::PACK);
        drain();
        return now() - (FEW != 0 ? start : pushed);
    });
}

void kernel_main() {
    start_threads(face_datums);
    if constexpr (WIDE_INPUT) {  // the late conversion narrows the datums, not the early one
        write_field(TENSIX_FIELD(THCON_SEC0_REG1_In_data_format), code_of(DataFormat::Float32));
        write_field(TENSIX_FIELD(PCK0_ADDR_CTRL_XY_REG_0_Ystride), row_datums * sizeof(float));
    }
    pack::set_l1_accumulation(ACCUMULATES);
    pack::point_at(tile_address(out_cb, 0));
    drain();
#ifdef NOC_BYTES
    wait_for_background();
#endif
    const uint32_t few = FEW != 0 ? time_run(FEW) : 0;
    report(time_run(MANY) - few);
    stop_background();
}
#else
void kernel_main() {
#if defined(TRISC_MATH) && defined(NOC_BYTES)
    write_to_own_tile(NOC_BYTES);
#endif
}
#endif
