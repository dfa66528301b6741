#pragma once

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
    void watch(Core core, std::span<const uint32_t> addresses) {
        watched_[static_cast<unsigned>(core)] = addresses;
        sleeping_ |= 1U << static_cast<unsigned>(core);
    }
    void forget(Core core) { sleeping_ &= ~(1U << static_cast<unsigned>(core)); }

    // Ends the run in the cycle in which this word is written, so that a host need not poll for it.
    void stop_on_write(uint32_t address) { host_word_ = address & ~3U; }
    // The cycle of the first such write since the last call, or kNever.
    Cycle take_stop() { return std::exchange(stopped_at_, kNever); }

    // Whether a write to this word would wake a core or end the run.
    bool is_watched(uint32_t word) const {
        for (uint32_t cores = sleeping_; cores != 0; cores &= cores - 1) {
            if (std::ranges::count(watched_[std::countr_zero(cores)], word) != 0) {
                return true;
            }
        }
        return word == host_word_;
    }

    void written(uint32_t address, uint32_t bytes, Cycle cycle) {
        const auto covers = [first = address & ~3U, span = bytes + (address & 3)](uint32_t word) {
            return word - first < span;
        };
        for (uint32_t cores = sleeping_; cores != 0; cores &= cores - 1) {
            const unsigned core = std::countr_zero(cores);
            for (const uint32_t word : watched_[core]) {
                if (covers(word)) {
                    scheduler_.wake(ActorId::Brisc + core, cycle);
                }
            }
        }
        if (covers(host_word_)) {
            stopped_at_ = std::min(stopped_at_, cycle);
            scheduler_.stop_after(cycle);
        }
    }

private:
    Scheduler& scheduler_;
    uint32_t sleeping_ = 0;
    uint32_t host_word_ = ~3U;
    Cycle stopped_at_ = kNever;
    std::array<std::span<const uint32_t>, kCoreCount> watched_{};
};

}  // namespace tilesim
