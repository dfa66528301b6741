// The memory-mapped registers that firmware and llk/ touch on both chips.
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
constexpr uint32_t noc_registers = 0xFFB20000;
constexpr uint32_t mop_config_registers = 0xFFB80000;
constexpr uint32_t tensix_done_register = 0xFFE80004;
constexpr uint32_t mop_done_register = 0xFFE80008;
constexpr uint32_t semaphore_registers = 0xFFE80020;
constexpr uint32_t tensix_config_registers = 0xFFEF0000;

// Where a NoC request's fields lie, in words.
struct NocLayout {
    uint32_t coordinates;  // from the start of either address
    uint32_t coordinates_shift;
    uint32_t send;
    uint32_t max_bytes;
};

ALWI volatile uint32_t& word_at(uint32_t base, uint32_t index = 0) {
    return reinterpret_cast<volatile uint32_t*>(base)[index];
}

// A "done" register answers a load only once the work has finished. The store keeps the load behind earlier
// pushes, and using the loaded value keeps later instructions behind the load.
ALWI void wait_until_done(uint32_t done_register) {
    uint32_t value = 0;
    asm volatile("sw %0, 0(%1)\n lw %0, 0(%1)\n and zero, zero, %0" : "+r"(value) : "r"(done_register) : "memory");
}

ALWI LaunchMessage& launch_message() { return *reinterpret_cast<LaunchMessage*>(launch_message_address); }

ALWI volatile LaunchStatus& launch_status() { return launch_message().status; }

}  // namespace tilesim::firmware
