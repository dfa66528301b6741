// The hardware of the chip that is compiled for, and the words through which its cores signal each other.
#pragma once

#ifdef ARCH_WORMHOLE
#include "firmware/wormhole/chip.h"
#else
#include "firmware/blackhole/chip.h"
#endif

namespace tilesim::firmware {

constexpr uint32_t popped_counter(uint32_t cb, uint32_t first = first_buffer_stream) {
    return stream_word(first + cb, counter_registers.popped);
}
constexpr uint32_t pushed_counter(uint32_t cb, uint32_t first = first_buffer_stream) {
    return stream_word(first + cb, counter_registers.pushed);
}

// How far each compute thread has come.
enum ThreadStage : uint32_t { Booting, Running, Finished };

ALWI volatile uint32_t& stage_of(uint32_t thread) { return word_at(popped_counter(thread, first_stage_stream)); }

ALWI void wait_for_threads(ThreadStage stage) {
    for (uint32_t thread = 0; thread < compute_thread_count; ++thread) {
        while (stage_of(thread) < stage) {
        }
    }
}

}  // namespace tilesim::firmware
