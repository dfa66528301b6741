#pragma once

#include "models/chip/chip.h"
#include "sim/run/device.h"

namespace tilesim {

// Our own chip.
class ChipDevice : public Device {
public:
    explicit ChipDevice(Chip& chip) : chip_(chip) {}

    void read(Coordinate tile, uint64_t address, std::span<std::byte> bytes) override {
        chip_.read(tile, address, {reinterpret_cast<uint8_t*>(bytes.data()), bytes.size()});
    }

    void write(Coordinate tile, uint64_t address, std::span<const std::byte> bytes) override {
        chip_.write(tile, address, {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
    }

    Progress advance(Coordinate tile, std::span<const WordValue> done, uint64_t clock_limit) override {
        constexpr Cycle kSlice = 1 << 20;
        bool is_alive = true;
        if (const WordValue* pending = first_pending(*this, tile, done)) {
            chip_.stop_on_write(tile, pending->address);
            is_alive = chip_.run(std::min(kSlice, clock_limit - chip_.now()));
        }
        const State unfinished = is_alive ? State::Running : State::Stuck;
        return {first_pending(*this, tile, done) == nullptr ? State::Done : unfinished, chip_.now()};
    }

    void flush() override {
        constexpr Cycle kStep = 64;
        constexpr Cycle kLongest = 1 << 16;  // a core may never stop sending
        for (Cycle waited = 0; waited < kLongest && chip_.has_packets_in_flight(); waited += kStep) {
            chip_.run(kStep);
        }
    }

private:
    Chip& chip_;
};

}  // namespace tilesim
