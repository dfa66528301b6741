// Overwrites all that the host reads back: the zone log, the launch message and the buffers' counters.
// Then it sets Tensix to work on random settings.
#include "api/compute/common.h"
#include "firmware/launch_message.h"
#include "firmware/zones.h"

using namespace tilesim::firmware;

namespace {

uint32_t state;

uint32_t noise() {
    state = state * 1664525 + 1013904223;
    const uint32_t word = state ^ state >> 15;
    return word >> (state >> 27);
}

}  // namespace

void kernel_main() {
    constexpr uint32_t config = 0xFFEF0000, push = 0xFFE40000;
    constexpr uint8_t opcodes[] = {0x41, 0x42, 0x57, 0x26, 0x28, 0x12, 0x70, 0x72, 0x84, 0x50, 0x5e, 0x66, 0x40, 0xa4};
    const auto seed = get_arg_val<uint32_t>(0);
    state = seed * 0x9E3779B9 + reinterpret_cast<uintptr_t>(__zone_log);
    for (uint32_t word = 0; word < 64; ++word) {
        reinterpret_cast<volatile uint32_t*>(__zone_log)[word] = noise();
    }
    static_cast<volatile ZoneState&>(tilesim_zone_state).marks = noise();
    for (uint32_t left = seed % 3 * 8; left != 0; --left) {
        word_at(launch_message_address + noise() % sizeof(LaunchMessage) / 4 * 4) = noise();
        word_at(status_address + noise() % sizeof(LaunchStatus) / 4 * 4) = noise();
        word_at(stream_word(noise() % 64, 8 + noise() % 2 * 2)) = noise();
    }
    for (uint32_t left = seed % 4 * 8; left != 0; --left) {
        word_at(config + 4 * (noise() % 180)) = noise();
        word_at(push) = opcodes[noise() % sizeof(opcodes)] << 24 | (noise() & 0xFFFFFF);
    }
}
