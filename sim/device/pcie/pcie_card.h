#pragma once

#include <deque>

#include "models/pcie/arc_tile.h"
#include "models/pcie/ethernet_tile.h"
#include "models/pcie/pcie_tile.h"
#include "sim/device/card.h"

namespace tilesim {

// A card in a PCIe slot, with the tiles that only such a host meets.
class PcieCard final : public NocPort {
public:
    PcieCard(const ChipSpec& spec, HostLink link);

    Coordinate place_of(Coordinate named, unsigned noc) override;
    std::vector<Coordinate> receivers(Coordinate start, Coordinate end, unsigned noc) override;
    void read(Coordinate place, uint64_t address, std::span<uint8_t> bytes) override;
    void write(Coordinate place, uint64_t address, std::span<const uint8_t> bytes) override;

    // Hosts give one clock for each read, so the chip runs on well past `clocks` while it has work.
    void run(Cycle clocks);
    int close() noexcept { return card_.close(); }

    PcieTile& pcie() { return pcie_; }

private:
    Card card_;
    PcieTile pcie_;
    std::deque<ArcTile> arc_;
    std::deque<EthernetTile> ethernet_;
};

}  // namespace tilesim
