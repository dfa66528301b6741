// The addresses and codes are those that tt-umd 0.9 looks for. The versions are old ones that it still accepts, since
// it asks more of newer firmware.
#include "models/pcie/firmware_spec.h"

namespace tilesim {

const FirmwareSpec& firmware_spec(const ChipSpec& chip) {
    static const PerArch<FirmwareSpec> specs = {
        .blackhole = {.arc_on_noc = 0,
                      .board_kind = 0x40,  // p150
                      .bundle_version = 18 << 24 | 5 << 16,
                      .clock_mhz = 1350,
                      .arc_status = {{0x80030408, 0x5}},  // it has started, and takes messages
                      .telemetry_pointers = 0x80030430,
                      .table_pointer_is_first = false,
                      .queue_pointer = 0x8003042C,
                      .spare_ethernet_tiles = 0x120,
                      .ethernet_reset_bits = 0x1800,
                      .ethernet_status = {{0x7CC00, 0xC0DEA000},          // it has started
                                          {0x7CC04, 2},                   // the port is down
                                          {0x7CFBC, 1 << 16 | 6 << 8}}},  // version 1.6.0
        .wormhole = {.arc_on_noc = 0x8'0000'0000,
                     .board_kind = 0x18,  // n150
                     .bundle_version = 18 << 24 | 4 << 16,
                     .clock_mhz = 1000,
                     .arc_status = {{0x80030060, 0xC0DE0001}},  // it has started
                     .telemetry_pointers = 0x800301D0,
                     .table_pointer_is_first = true,
                     .spare_ethernet_tiles = 0,
                     .ethernet_reset_bits = 0x800,
                     .ethernet_status = {{0x210, 6 << 16 | 14 << 12},  // version 6.14.0
                                         {0x1104, 3}}},                // no cable
    };
    return specs[chip.arch];
}

}  // namespace tilesim
