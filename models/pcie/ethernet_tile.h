#pragma once

#include "models/noc/endpoint.h"
#include "models/pcie/firmware_spec.h"
#include "models/pcie/word_file.h"

namespace tilesim {

// An Ethernet tile with no cable in it: its L1, with its firmware's status. Its cores stay in reset.
class EthernetTile : public Endpoint {
public:
    EthernetTile(const ChipSpec& chip, Coordinate place);

    bool read(Coordinate place, uint64_t address, std::span<uint8_t> bytes) override;
    bool write(Coordinate place, uint64_t address, std::span<const uint8_t> bytes) override;
    bool is_l1() const override { return true; }

private:
    const FirmwareSpec& firmware_;
    WordFile l1_;
    WordFile control_;
    std::array<WordFile, 2> nius_;
};

}  // namespace tilesim
