#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

#include "models/sched/scheduler.h"

namespace tilesim {

// Wakes a core that sleeps in a polling loop when one of the words that it polls is written.
// Whatever changes a word that a core can load must call written().
class WriteWatch {
public:
    static constexpr unsigned kMaxWords = 128;

    explicit WriteWatch(Scheduler& scheduler) : scheduler_(scheduler) {}

    // `addresses` are word aligned and stay in place until the core wakes.
    void watch(Core core, std::span<const uint32_t> addresses);
    void forget(Core core);

    // Ends the run in the cycle in which this word is written, so that a host need not poll for it.
    void stop_on_write(uint32_t address);
    // The cycle of the first such write since the last call, or kNever.
    Cycle take_stop() { return std::exchange(stopped_at_, kNever); }

    // Whether a write to this word would wake a core or end the run.
    bool is_watched(uint32_t word) const { return (pages_of(word, 4) & pages_) != 0 && is_among_watched(word); }

    void written(uint32_t address, uint32_t bytes, Cycle cycle) {
        if ((pages_of(address, bytes) & pages_) != 0) {
            wake_watchers(address, bytes, cycle);
        }
    }

private:
    using Pages = uint64_t;  // a bit for each 4 KiB, modulo 64

    static Pages pages_of(uint32_t address, uint32_t bytes) {
        constexpr uint32_t kPageBytes = 4096;
        const uint32_t further = (address % kPageBytes + std::max(bytes, 1U) - 1) / kPageBytes;
        return std::rotl((Pages{2} << std::min(further, 63U)) - 1, static_cast<int>(address / kPageBytes));
    }

    bool is_among_watched(uint32_t word) const;
    void wake_watchers(uint32_t address, uint32_t bytes, Cycle cycle);
    void gather_pages();

    Scheduler& scheduler_;
    Pages pages_ = 0;  // of all watched words
    uint32_t host_word_ = ~3U;
    Cycle stopped_at_ = kNever;
    std::array<Pages, kCoreCount> pages_by_core_{};
    std::array<std::span<const uint32_t>, kCoreCount> watched_{};
};

}  // namespace tilesim
