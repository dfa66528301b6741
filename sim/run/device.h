#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>

#include "models/spec/chip_spec.h"

namespace tilesim {

struct WordValue {
    uint32_t address;
    uint32_t value;
};

// What the host needs of a chip, ours or a peer's.
class Device {
public:
    enum class State : uint8_t { Running, Done, Stuck };

    struct Progress {
        State state;
        uint64_t clocks;  // since the start
    };

    virtual ~Device() = default;
    virtual void read(Coordinate tile, uint64_t address, std::span<std::byte> bytes) = 0;
    virtual void write(Coordinate tile, uint64_t address, std::span<const std::byte> bytes) = 0;

    // Runs until every word in the tile's L1 has its value, or until `clock_limit`. It also returns several times a
    // second, so that the caller can show progress.
    virtual Progress advance(Coordinate tile, std::span<const WordValue> done, uint64_t clock_limit) = 0;

    // Lets writes that are still on their way land.
    virtual void flush() {}

    // Takes what models/tile/tile_state.h has saved. Throws std::invalid_argument.
    virtual void restore(Coordinate /*tile*/, std::string_view /*state*/) {
        throw std::invalid_argument("this device takes no saved state");
    }
};

template <typename Value>
Value read_value(Device& device, Coordinate tile, uint32_t address) {
    Value value{};
    device.read(tile, address, std::as_writable_bytes(std::span(&value, 1)));
    return value;
}

// The first word that does not yet have its value, or null.
inline const WordValue* first_pending(Device& device, Coordinate tile, std::span<const WordValue> words) {
    for (const WordValue& word : words) {
        if (read_value<uint32_t>(device, tile, word.address) != word.value) {
            return &word;
        }
    }
    return nullptr;
}

}  // namespace tilesim
