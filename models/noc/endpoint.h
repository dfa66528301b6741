#pragma once

#include <cstdint>
#include <span>

#include "models/spec/basics.h"

namespace tilesim {

// What answers at a place that is neither a worker nor DRAM: the host's memory behind PCIe, ARC, an Ethernet tile.
// The host's accesses and the tiles' requests both come here, the latter in cycle order. It must not run the chip.
class Endpoint {
public:
    virtual ~Endpoint() = default;

    // Each says whether anything lies at the address.
    virtual bool read(Coordinate place, uint64_t address, std::span<uint8_t> bytes) = 0;
    virtual bool write(Coordinate place, uint64_t address, std::span<const uint8_t> bytes) = 0;

    // An L1 answers as fast as a worker's, and takes atomics.
    virtual bool is_l1() const { return false; }
};

}  // namespace tilesim
