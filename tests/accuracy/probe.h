// What a timing probe needs: the clock, and a way to hand its one figure to scripts/accuracy.
#pragma once

#include "firmware/hardware.h"

namespace probe {

// The job's buffer "elapsed": a Float32 output of one tile, as an integer format would need a 32-bit Dst.
constexpr uint32_t result_cb = 31;

ALWI uint32_t now() { return tilesim::firmware::word_at(tilesim::firmware::wall_clock_low_register); }

// One thread calls this, once.
ALWI void report(uint32_t cycles) {
    using namespace tilesim::firmware;
    word_at(launch_message().buffers[result_cb].address) = cycles;
    asm volatile("fence" ::: "memory");
    word_at(pushed_counter(result_cb)) = 1;
}

}  // namespace probe
