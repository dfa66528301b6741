// Runs of unpacker instructions. With FEW, the figure is what MANY take more than FEW; without, what MANY take.
#include "tests/accuracy/move/setup.h"

using namespace probe;

enum Run : uint8_t { ToSrcA, ToBoth, Delays, EachAwaited, ToElwmul };

#ifdef TRISC_UNPACK
__attribute__((noipa)) uint32_t time_run(uint32_t count, bool by_mop) {
    constexpr bool hands_over = RUN == ToElwmul;
    constexpr uint32_t delay = TT_OP_UNPACR_NOP(SrcA, 0, 0, 0, 0, 0, 0, 0, 2);
    program_loops({.inner = count,
                   .body = RUN == Delays ? delay : unpack_to(SrcA, hands_over),
                   .body2 = RUN == ToBoth || RUN == ToElwmul ? unpack_to(SrcB, hands_over) : TT_OP_NOP});
    return warmed([count, by_mop] {
        idle(20);
        drain();
        const uint32_t start = now();
        if constexpr (RUN == EachAwaited) {
            for (uint32_t index = 0; index < count; ++index) {
                TT_PUSH(unpack_to(SrcA));
                TT_STALLWAIT(p_stall::STALL_SYNC, p_stall::UNPACK0);
            }
        } else if (by_mop) {  // the source too chooses this after it has read the clock
            TT_MOP(1, 0, 0);
        }
        drain();
        return now() - start;
    });
}

void kernel_main() {
    start_threads(DATUMS);
#ifdef OFFSET_BYTES
    unpack::point_at(SrcA, tile_address(in_cb, 0) + OFFSET_BYTES / 16);
#endif
#ifdef THROTTLE
    write_field(TENSIX_FIELD(THCON_SEC0_REG1_ovrd_default_throttle_mode), 1);
    write_field(TENSIX_FIELD(THCON_SEC0_REG2_Throttle_mode), THROTTLE);
#endif
#if defined(NOC_BYTES) || defined(PACKER_RUNS)
    wait_for_background();
#else
    idle(200);
#endif
    const uint32_t few = FEW != 0 ? time_run(FEW, true) : 0;
    report(time_run(MANY, true) - few);
    stop_background();
}
#elif defined(TRISC_MATH)
void kernel_main() {
    start_threads(DATUMS);
#ifdef NOC_BYTES
    write_to_own_tile(NOC_BYTES);
#endif
    for (uint32_t pair = 0; RUN == ToElwmul && pair < warm_rounds * (FEW + MANY); ++pair) {
        TT_ELWMUL(0, 0, 0, 0, 0);
        TT_ELWMUL(p_setrwc::CLR_AB, 0, 0, 0, 0);
    }
}
#else
#include "pack/tile.h"

void kernel_main() {
    start_threads(DATUMS);
#ifdef PACKER_RUNS
    pack::point_at(tile_address(out_cb, 0));
    repeat_in_background(run_loops);
#endif
}
#endif
