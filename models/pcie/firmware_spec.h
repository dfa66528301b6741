#pragma once

#include <utility>

#include "models/pcie/pcie_spec.h"

namespace tilesim {

// What the firmware of the ARC and Ethernet tiles leaves for the host once a card has booted, and where.
struct FirmwareSpec {
    using Words = std::vector<std::pair<uint32_t, uint32_t>>;  // addresses and values

    uint64_t arc_on_noc;  // where the ARC tile's own addresses start
    uint32_t board_kind;
    uint32_t bundle_version;
    uint32_t clock_mhz;
    Words arc_status;
    uint32_t telemetry_pointers;  // two registers
    bool table_pointer_is_first;
    std::optional<uint32_t> queue_pointer;  // without queues, messages pass through scratch registers
    uint32_t spare_ethernet_tiles;          // a mask of those that no product turns on

    uint32_t ethernet_reset_bits;
    Words ethernet_status;
};

const FirmwareSpec& firmware_spec(const ChipSpec& chip);

}  // namespace tilesim
