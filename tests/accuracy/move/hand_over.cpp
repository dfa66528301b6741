// One UNPACR that hands its bank to the matrix unit. One thread starts the clock and one stops it.
#include "tests/accuracy/move/setup.h"

using namespace probe;

// From the UNPACR until its own thread has drained, or the math thread has; or, with both banks full, from the math
// thread's release until the unpack thread has drained.
enum Span : uint8_t { UntilUnpacked, UntilReleased, FromRelease };
constexpr Span span = SPAN;

constexpr uint32_t banks_filled = span == FromRelease ? 2 : 0;

// The math thread's reading of the clock.
ALWI volatile uint32_t& math_time() { return word_at(tilesim::firmware::launch_message().buffers[out_cb].address); }

ALWI void release_when_filled() {
    TT_STALLWAIT(p_stall::STALL_MATH, p_stall::SRCA_VLD);
    TT_SETRWC(p_setrwc::CLR_A, 0, 0, 0, 0, 0);
}

#ifdef TRISC_UNPACK
void kernel_main() {
    start_threads(DATUMS);
    report(warmed([] {
        idle(200);
        for (uint32_t bank = 0; bank < banks_filled; ++bank) {
            TT_PUSH(unpack_to(SrcA, true));
        }
        drain();
        if constexpr (span == FromRelease) {
            stage() = 0;
        }
        const uint32_t start = now();
        TT_PUSH(unpack_to(SrcA, true));
        drain();
        const uint32_t end = now();
        idle(200);
        asm volatile("fence" ::: "memory");
        return span == UntilUnpacked ? end - start : span == UntilReleased ? math_time() - start : end - math_time();
    }));
}
#elif defined(TRISC_MATH)
void kernel_main() {
    start_threads(DATUMS);
    warmed([] {
        if constexpr (span == FromRelease) {
            wait_for_background();
            stage() = 1;
        }
        const uint32_t start = span == FromRelease ? now() : 0;
        for (uint32_t bank = 0; bank <= banks_filled; ++bank) {
            release_when_filled();
        }
        drain();
        math_time() = span == FromRelease ? start : now();
        return 0;
    });
}
#else
void kernel_main() {}
#endif
