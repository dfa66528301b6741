// BRISC starts the other cores, drains the output tensors, and tells the host when the job is done.
#include "firmware/data_mover.h"

using namespace tilesim::firmware;

namespace {

void empty_buffers() {
    for (uint32_t cb = 0; cb < circular_buffer_count; ++cb) {
        word_at(pushed_counter(cb)) = 0;
        word_at(popped_counter(cb)) = 0;
    }
}

void release_cores() {
    for (uint32_t thread = 0; thread < compute_thread_count; ++thread) {
        word_at(trisc_reset_pc_registers, thread) = trisc_code_address[thread];
        stage_of(thread) = Booting;
    }
    word_at(trisc_reset_pc_override_register) = 0b111;
    word_at(ncrisc_reset_pc_register) = ncrisc_code_address;
    word_at(ncrisc_reset_pc_override_register) = 1;
    word_at(dst_clock_gate_register) = 0;
    word_at(soft_reset_register) = 0;
}

}  // namespace

extern "C" void firmware_main() {
    empty_buffers();
    release_cores();
    DataMover<Direction::Output> writer;
    writer.run();
    wait_for_threads(Finished);
    launch_status().done = done_value;
}
