// How a compute thread runs its kernel, whichever library that is built on.
#pragma once

#include "firmware/hardware.h"

namespace tilesim::firmware {

#if defined(TRISC_UNPACK)
constexpr uint32_t this_thread = 0;
#elif defined(TRISC_MATH)
constexpr uint32_t this_thread = 1;
#else
constexpr uint32_t this_thread = 2;
#endif

ALWI void record_time(volatile WallClock& time) {
    time.low = word_at(wall_clock_low_register);
    time.high = word_at(wall_clock_high_register);
}

// The three threads start together.
ALWI void begin_kernel() {
    stage_of(this_thread) = Running;
    wait_for_threads(Running);
    record_time(launch_status().threads[this_thread].start);
}

ALWI void end_kernel() {
    wait_until_done(tensix_done_register);
    record_time(launch_status().threads[this_thread].end);
    stage_of(this_thread) = Finished;
}

}  // namespace tilesim::firmware
