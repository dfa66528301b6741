// What BRISC does around its own work: it starts the other cores, and tells the host when all have finished.
#pragma once

#include "firmware/hardware.h"

namespace tilesim::firmware {

ALWI void start_tile() {
    constexpr uint32_t trisc_enables = 3, ncrisc_pc = 4, ncrisc_enable = 5;
    const LaunchMessage& message = launch_message();
    for (uint32_t cb = 0; cb < circular_buffer_count; ++cb) {
        word_at(pushed_counter(cb, message.buffer_stream)) = 0;
        word_at(popped_counter(cb, message.buffer_stream)) = 0;
    }
    for (uint32_t thread = 0; thread < compute_thread_count; ++thread) {
        word_at(reset_pc_registers, thread) = trisc_code_address[thread];
        stage_of(thread) = Booting;
    }
    stage_of(reader_stage) = message.has_reader != 0 ? Running : Finished;
    word_at(reset_pc_registers, trisc_enables) = 0b111;
    word_at(reset_pc_registers, ncrisc_pc) = message.ncrisc_entry;
    word_at(reset_pc_registers, ncrisc_enable) = 1;
    prepare_tile(message);
    word_at(soft_reset_register) = 0;
}

ALWI void finish_launch() {
    wait_for_threads(Finished);
    while (stage_of(reader_stage) == Running) {
    }
    launch_status().done = done_value;
}

}  // namespace tilesim::firmware
