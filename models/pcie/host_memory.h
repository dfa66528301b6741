#pragma once

#include <functional>

#include "models/noc/endpoint.h"
#include "models/pcie/word_file.h"

namespace tilesim {

// The host's side of the link, by the addresses that cross it.
struct HostLink {
    std::function<void(uint64_t address, std::span<uint8_t> bytes)> read;
    std::function<void(uint64_t address, std::span<const uint8_t> bytes)> write;
};

// The PCIe tile as the NoC sees it: windows on the host's memory, some through the outbound address translation unit.
class HostMemory : public Endpoint {
public:
    // `controller` is BAR 2, which holds the translation's registers.
    HostMemory(const ChipSpec& chip, Coordinate place, const HostLink& link, const WordFile& controller);

    bool read(Coordinate place, uint64_t address, std::span<uint8_t> bytes) override;
    bool write(Coordinate place, uint64_t address, std::span<const uint8_t> bytes) override;

private:
    template <typename Byte, typename Move>
    bool transfer(uint64_t address, std::span<Byte> bytes, const Move& move) const;
    AddressRange translate(AddressRange wanted) const;

    const PcieSpec& pcie_;
    const HostLink& link_;
    const WordFile& controller_;
    WordFile niu_;
};

}  // namespace tilesim
