// What BRISC does around its own work: it starts the other cores, and tells the host when all have finished.
#pragma once

#include "firmware/hardware.h"

namespace tilesim::firmware {

ALWI void start_tile() {
    const LaunchMessage& message = launch_message();
    for (uint32_t cb = 0; cb < circular_buffer_count; ++cb) {
        word_at(pushed_counter(cb, message.buffer_stream)) = 0;
        word_at(popped_counter(cb, message.buffer_stream)) = 0;
    }
    for (uint32_t thread = 0; thread < compute_thread_count; ++thread) {
        word_at(trisc_reset_pc_registers, thread) = trisc_code_address[thread];
        stage_of(thread) = Booting;
    }
    stage_of(reader_stage) = message.has_reader != 0 ? Running : Finished;
    word_at(trisc_reset_pc_override_register) = 0b111;
    word_at(ncrisc_reset_pc_register) = message.ncrisc_entry;
    word_at(ncrisc_reset_pc_override_register) = 1;
    word_at(dst_clock_gate_register) = 0;
    word_at(soft_reset_register) = 0;
}

ALWI void finish_launch() {
    wait_for_threads(Finished);
    while (stage_of(reader_stage) == Running) {
    }
    launch_status().done = done_value;
}

}  // namespace tilesim::firmware
