// The memory-mapped registers that firmware and llk/ touch.
#pragma once

#include "firmware/launch_message.h"

// Inlining everything lets the debug information lead from each instruction back to the kernel's line.
#define ALWI inline __attribute__((always_inline))

namespace tilesim::firmware {

#ifdef TILESIM_HOST_MESSAGE_BYTES
static_assert(TILESIM_HOST_MESSAGE_BYTES == sizeof(LaunchMessage) &&
                  TILESIM_HOST_MESSAGE_VERSION == launch_message_version,
              "firmware/ has changed since tilesim was built; build tilesim again");
#endif

constexpr uint32_t debug_feature_register = 0xFFB12068;
constexpr uint32_t wall_clock_low_register = 0xFFB121F0;
constexpr uint32_t wall_clock_high_register = 0xFFB121F8;  // latched by reading the low word
constexpr uint32_t trisc_reset_pc_registers = 0xFFB12228;
constexpr uint32_t trisc_reset_pc_override_register = 0xFFB12234;
constexpr uint32_t ncrisc_reset_pc_register = 0xFFB12238;
constexpr uint32_t ncrisc_reset_pc_override_register = 0xFFB1223C;
constexpr uint32_t dst_clock_gate_register = 0xFFB12240;
constexpr uint32_t noc_registers = 0xFFB20000;
constexpr uint32_t mop_config_registers = 0xFFB80000;
constexpr uint32_t tensix_done_register = 0xFFE80004;
constexpr uint32_t mop_done_register = 0xFFE80008;
constexpr uint32_t semaphore_registers = 0xFFE80020;
constexpr uint32_t tensix_config_registers = 0xFFEF0000;

ALWI volatile uint32_t& word_at(uint32_t base, uint32_t index = 0) {
    return reinterpret_cast<volatile uint32_t*>(base)[index];
}

// A "done" register answers a load only once the work has finished. The store keeps the load behind earlier
// pushes, and using the loaded value keeps later instructions behind the load.
ALWI void wait_until_done(uint32_t done_register) {
    uint32_t value = 0;
    asm volatile("sw %0, 0(%1)\n lw %0, 0(%1)\n and zero, zero, %0" : "+r"(value) : "r"(done_register) : "memory");
}

// How far each compute thread has come.
enum ThreadStage : uint32_t { Booting, Running, Finished };

ALWI volatile uint32_t& stage_of(uint32_t thread) { return word_at(stage_word(thread)); }

ALWI void wait_for_threads(ThreadStage stage) {
    for (uint32_t thread = 0; thread < compute_thread_count; ++thread) {
        while (stage_of(thread) < stage) {
        }
    }
}

ALWI LaunchMessage& launch_message() { return *reinterpret_cast<LaunchMessage*>(launch_message_address); }

ALWI volatile LaunchStatus& launch_status() { return launch_message().status; }

}  // namespace tilesim::firmware
