#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "models/spec/basics.h"

namespace tilesim {

struct Timing;

struct CoreSpec {
    uint32_t local_ram_bytes;
    uint32_t local_ram_window;  // where the host sees that RAM, and on some chips the cores
    uint32_t soft_reset_bit;
    uint32_t default_reset_pc;
};

// Selects the layout of the NIUs' registers, and how firmware translates coordinates.
enum class NocVersion : uint8_t { Wormhole, Blackhole };

// A chip's sizes, places and timing. How its units behave is in traits/, and its encodings are in models/isa.
struct ChipSpec {
    Arch arch;
    std::string_view name;
    uint16_t pci_device_id;
    // The grid, in the coordinates of NoC 0. A soc descriptor can replace it. See models/spec/grid.h.
    Coordinate grid_size;
    Coordinate worker;                                // the Tensix tile that runs a one-core job
    std::vector<Coordinate> workers;                  // row after row
    std::vector<std::vector<Coordinate>> dram_ports;  // for each channel, the places at which it answers
    std::vector<Coordinate> ethernet;
    std::vector<Coordinate> pcie;  // the first leads to the host
    std::vector<Coordinate> arc;
    uint64_t dram_channel_bytes;
    uint32_t ethernet_l1_bytes;
    NocVersion noc_version;
    bool translates_coordinates;  // from reset, as on a card whose firmware has run
    uint32_t dram_read_alignment;
    uint32_t noc_max_transfer_bytes;
    uint32_t l1_bytes;
    uint32_t config_words;
    uint32_t first_global_config_word;  // from here on, the two configuration states are one
    uint32_t thread_config_words;
    std::array<CoreSpec, kCoreCount> cores;
    bool implied_src_formats;  // unpackers tag each Src bank with its format
    std::shared_ptr<const Timing> timing;

    const CoreSpec& core(Core which) const { return cores[static_cast<unsigned>(which)]; }
};

const ChipSpec& blackhole();
const ChipSpec& wormhole();
inline const ChipSpec& chip_of(Arch arch) { return PerArch<const ChipSpec& (*)()>{blackhole, wormhole}[arch](); }

}  // namespace tilesim
