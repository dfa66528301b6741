// The compute threads' firmware. It is included ahead of the kernel, which is compiled once for each thread.
#pragma once

#include <tensix_ops.h>

#include "firmware/circular_buffer.h"

void kernel_main();

namespace tilesim::firmware {

#if defined(TRISC_UNPACK)
constexpr uint32_t this_thread = 0;
#elif defined(TRISC_MATH)
constexpr uint32_t this_thread = 1;
#else
constexpr uint32_t this_thread = 2;
#endif

// The unpack thread consumes from these, and the pack thread produces into them.
inline BufferCursor cursors[circular_buffer_count];

// tt-metal's firmware clears these before each kernel. All else that an earlier kernel left stays.
ALWI void clear_debug_features_and_sources() {
    constexpr uint32_t both_banks = 1, both_registers = 3;
    word_at(debug_feature_register) = 0;
    TTI_ZEROSRC(0, 0, both_banks, both_registers);
}

ALWI void prepare_thread() {
    if (this_thread == 0 && launch_message().earlier_kernels != 0) {
        clear_debug_features_and_sources();
    }
#ifdef TRISC_MATH
    constexpr uint32_t all_rows = 3;
    TTI_ZEROACC(all_rows, 0, 0, 0, 0);
#else
    for (uint32_t cb = 0; cb < circular_buffer_count; ++cb) {
        if (launch_message().buffers[cb].page_count != 0) {
            cursors[cb].open(launch_message().buffers[cb]);
        }
    }
#endif
}

ALWI void record_time(volatile WallClock& time) {
    time.low = word_at(wall_clock_low_register);
    time.high = word_at(wall_clock_high_register);
}

extern "C" void firmware_main() {  // NOLINT(misc-definitions-in-headers): each program is one translation unit
    volatile ThreadStatus& status = launch_status().threads[this_thread];
    prepare_thread();
    stage_of(this_thread) = Running;
    wait_for_threads(Running);
    record_time(status.start);
    kernel_main();
    wait_until_done(tensix_done_register);
    record_time(status.end);
    stage_of(this_thread) = Finished;
}

}  // namespace tilesim::firmware
