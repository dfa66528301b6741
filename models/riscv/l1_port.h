#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "models/spec/chip_spec.h"
#include "models/spec/timing.h"

namespace tilesim {

// The timing of a core's way to L1: its small data cache and its store queue. Data always comes from L1 itself.
class L1Port {
public:
    explicit L1Port(const Timing& timing) : timing_(timing) { flush(); }

    void flush() { lines_.fill(kNoLine); }

    bool caches(uint32_t address) const { return std::ranges::find(lines_, address / kLineBytes) != lines_.end(); }

    Cycle load_latency(uint32_t address) {
        if (caches(address)) {
            return timing_.load_local;
        }
        lines_[next_line_++ % lines_.size()] = address / kLineBytes;
        return timing_.load_l1;
    }

    // Returns the cycle at which the core may go on.
    Cycle store(uint32_t address, Cycle cycle) {
        std::ranges::replace(lines_, address / kLineBytes, kNoLine);
        const bool coalesces =
            cycle <= drained_at_ && address / kLineBytes == last_store_ / kLineBytes && address - last_store_ + 4 <= 8;
        last_store_ = address;
        drained_at_ =
            coalesces ? std::max(drained_at_, cycle + 1) : std::max(drained_at_, cycle) + timing_.store_l1_interval;
        const Cycle backlog = Cycle{timing_.store_queue_entries} * timing_.store_l1_interval;
        return std::max(cycle + 1 + backlog, drained_at_) - backlog;
    }

    Cycle drained_at() const { return drained_at_; }

private:
    static constexpr uint32_t kLineBytes = 16;
    static constexpr uint32_t kNoLine = ~0U;

    const Timing& timing_;
    std::array<uint32_t, 4> lines_{};
    uint32_t next_line_ = 0;
    uint32_t last_store_ = kNoLine;
    Cycle drained_at_ = 0;
};

}  // namespace tilesim
