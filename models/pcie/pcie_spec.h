#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "models/spec/chip_spec.h"

namespace tilesim {

constexpr uint16_t kPciVendorId = 0x1E52;

// Each BAR has 64 bits, so it takes two of the six registers.
enum class Bar : uint8_t { Bar0, Bar2, Bar4 };
constexpr unsigned kBarCount = 3;
constexpr uint32_t config_offset_of(Bar bar) { return 0x10 + 8 * static_cast<uint32_t>(bar); }

struct AddressRange {
    uint64_t start = 0;
    uint64_t bytes = 0;

    bool holds(uint64_t address, uint64_t size) const {
        return address - start < bytes && size <= bytes - (address - start);
    }
};

// Windows of one size. The groups of a BAR lie end to end from its start.
struct TlbGroup {
    Bar bar;
    unsigned count;
    unsigned size_bits;
};

// Addresses of the PCIe tile, as the NoC sees them, that lead to the host's memory.
struct HostWindow {
    AddressRange range;
    bool passes_iatu;
};

// The first channel of a DMA engine, by offsets in BAR 2.
struct DmaChannel {
    bool to_device;
    uint32_t doorbell;
    uint32_t start_value;  // of the doorbell
    uint32_t size;
    uint32_t source;
    uint32_t destination;
    uint32_t done_address;  // where in the host's memory the engine says that it has finished
    uint32_t done_data;
};

// What a host can tell of one chip's PCIe tile.
struct PcieSpec {
    uint8_t revision;
    std::array<uint64_t, kBarCount> bar_bytes;
    std::optional<uint64_t> bar4_alias;  // the part of BAR 0 that BAR 4 repeats, if it has no windows of its own
    unsigned noc_address_bits;
    std::vector<TlbGroup> tlb_groups;
    AddressRange tlb_registers;  // in BAR 0; any words after those of the last window are for strided multicast
    uint32_t tlb_register_words;
    unsigned tlb_noc_select_bits;
    AddressRange iatu_registers;  // in BAR 2, after those of the DMA engines
    bool iatu_has_upper_limit;
    std::vector<HostWindow> host_windows;
    std::vector<DmaChannel> dma_channels;
    std::array<AddressRange, 2> nius_in_bar0;  // the registers of the tile's interface to each NoC
    AddressRange niu_on_noc;
    uint32_t node_id_offset;  // in any tile's NoC interface
    bool reaches_arc;         // through the top of BAR 0
};

const PcieSpec& pcie_spec(const ChipSpec& chip);

}  // namespace tilesim
