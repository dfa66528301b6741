// What firmware needs to know of Wormhole. blackhole/chip.h explains the names.
#pragma once

#include "firmware/registers.h"

namespace tilesim::firmware {

constexpr CounterRegisters counter_registers = wormhole_counters;
constexpr NocLayout noc_layout = {.coordinates = 1, .coordinates_shift = 4, .send = 10, .max_bytes = 8192};
constexpr bool translates_by_range = true;
constexpr uint32_t reset_pc_registers = tensix_config_registers + 4 * 158;

// Only the mover can fill NCRISC's instruction RAM, and only while that core fetches nothing from it.
ALWI void prepare_tile(const LaunchMessage& message) {
    constexpr uint32_t mover_registers = 0xFFB11000, unit = 16, instruction_ram = 0x40000;
    constexpr uint32_t source = 0, destination = 1, size = 2, direction = 3, command = 4, status = 5;
    constexpr uint32_t out_of_l1 = 1, move = 0x40, is_busy = 1 << 0, has_no_commands = 1 << 3;
    word_at(mover_registers, source) = message.ncrisc_image / unit;
    word_at(mover_registers, destination) = instruction_ram / unit;
    word_at(mover_registers, size) = message.ncrisc_image_bytes / unit;
    word_at(mover_registers, direction) = out_of_l1;
    word_at(mover_registers, command) = move;
    // The first load can overtake the command.
    static_cast<void>(uint32_t{word_at(mover_registers, status)});
    while ((word_at(mover_registers, status) & (is_busy | has_no_commands)) != has_no_commands) {
    }
}

}  // namespace tilesim::firmware
