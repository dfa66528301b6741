// What firmware needs to know of Blackhole. wormhole/chip.h has the same names.
#pragma once

#include "firmware/registers.h"

namespace tilesim::firmware {

constexpr CounterRegisters counter_registers = blackhole_counters;
constexpr NocLayout noc_layout = {.coordinates = 2, .coordinates_shift = 0, .send = 16, .max_bytes = 16384};

// Whether coordinates mean the same on both NoCs depends on their size alone, and not on a setting of the chip.
constexpr bool translates_by_range = false;

// Three addresses for the TRISCs, a word that enables them, and then the same for NCRISC.
constexpr uint32_t reset_pc_registers = 0xFFB12228;

// The last step before the other cores leave reset.
ALWI void prepare_tile(const LaunchMessage& /*message*/) {
    constexpr uint32_t dst_clock_gate_register = 0xFFB12240;
    word_at(dst_clock_gate_register) = 0;
}

}  // namespace tilesim::firmware
