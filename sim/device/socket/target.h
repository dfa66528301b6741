#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>

#include "models/spec/chip_spec.h"

namespace tilesim {

// What stands behind the socket: our card, or a peer.
class Target {
public:
    using Abandoned = std::function<bool()>;

    virtual ~Target() = default;
    virtual void write(Coordinate tile, uint64_t address, std::span<const uint8_t> bytes) = 0;
    virtual void release(Coordinate worker) = 0;
    virtual void hold(Coordinate worker) = 0;

    // The host sleeps for 100 ms whenever it finds a core busy, so this first finishes what is running.
    virtual void read(Coordinate tile, uint64_t address, std::span<uint8_t> bytes, const Abandoned& abandoned) = 0;
};

std::unique_ptr<Target> card_target(const ChipSpec& chip);

// The library is loaded into this process, and ends it on any error.
std::unique_ptr<Target> peer_target(const std::filesystem::path& library, const ChipSpec& chip);

}  // namespace tilesim
