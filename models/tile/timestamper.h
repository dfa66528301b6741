#pragma once

#include <array>

#include "models/sched/register_bus.h"

namespace tilesim {

struct TensixState;

// The wall clock, and the stream of time-stamped events that a store appends to in L1.
class Timestamper : public RegisterBlock {
public:
    static constexpr uint32_t kAddress = 0xFFB121F0;
    static constexpr bool holds(uint32_t address) { return address - kAddress < 4 * kWords; }

    explicit Timestamper(TensixState& state) : state_(state) {}

    Reply load(const Access& access) override;
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t /*address*/) const override { return "the debug timestamper"; }

private:
    friend class TileState;

    enum Word : unsigned { kLow, kHigh, kLatchedHigh, kEvent, kControl, kStatus, kBounds, kWords = kBounds + 4 };

    struct Buffer {
        uint32_t lines = 0;  // of 16 bytes, written so far
        bool is_full = false;
        bool has_overflowed = false;
    };

    uint64_t clock_at(const Access& access) const { return access.cycle + clock_lead_; }
    uint32_t status() const;
    void record(const Access& access, uint32_t header);
    void write_line(const Access& access);

    TensixState& state_;
    Cycle clock_lead_ = 0;  // in a replay that goes on from another run's clock
    std::array<uint32_t, kWords> words_{0, 0, 0, 0, /*both buffers are on=*/3};
    std::array<Buffer, 2> buffers_{};
    std::array<uint32_t, 4> line_{};
    unsigned filled_ = 0;       // words of the line
    unsigned event_words_ = 0;  // the size of the line's events, or 0 if any may follow
};

}  // namespace tilesim
