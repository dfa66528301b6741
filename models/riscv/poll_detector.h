#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "models/sched/write_watch.h"

namespace tilesim {

// x0 to x31, then a place for results that go to x0.
using RiscvRegisters = std::array<uint32_t, 33>;

// Notices that a core has come back to a load with the same registers, having changed nothing on the way.
// Such a loop repeats exactly until a word that it reads is written. This is Brent's cycle search over shared loads.
class PollDetector {
public:
    struct Position {
        Cycle cycle;
        uint64_t retired;
    };

    // The core has changed something other than its registers, or has seen a value that will not last.
    void reset() { window_ = 0; }
    bool is_reset() const { return window_ == 0; }
    // The round has met a delay that the next may not.
    void note_delay() { steady_ = false; }

    // Call before each steady shared load. True if it would only start another identical round.
    [[gnu::always_inline]] bool closes_loop(uint32_t pc, const RiscvRegisters& registers, Position now) {
        if (window_ == 0) {  // most loads are no poll, so the first one costs nothing
            window_ = loads_ = 1;
            pc_ = kNoPc;
            measured_twice_ = false;
            return false;
        }
        if (pc == pc_ && loads_ != 0 && std::equal(registers_.begin(), registers_.end(), registers.begin())) {
            round_ = {now.cycle - start_.cycle, now.retired - start_.retired};
            if (steady_ || measured_twice_) {
                return true;
            }
            measured_twice_ = true;  // the predictor and the caches may have learnt the loop by now
            restart(now);
        } else if (loads_ >= window_) {
            window_ = pc_ == kNoPc ? 1 : std::min(2 * window_, WriteWatch::kMaxWords);
            pc_ = pc;
            std::copy_n(registers.begin(), registers_.size(), registers_.begin());
            restart(now);
        }
        return false;
    }

    // Begins a new round at the load that closed the last one.
    void restart(Position now) {
        start_ = now;
        loads_ = 0;
        steady_ = true;
    }

    void note_load(uint32_t address, uint32_t value) {
        addresses_[loads_] = address;
        values_[loads_++] = value;
    }

    Position round() const { return round_; }
    std::span<const uint32_t> addresses() const { return {addresses_.data(), loads_}; }
    std::span<const uint32_t> values() const { return {values_.data(), loads_}; }

private:
    static constexpr uint32_t kNoPc = 1;

    unsigned window_ = 0;  // how many loads a round may have before the search moves on
    unsigned loads_ = 0;
    bool steady_ = false;
    bool measured_twice_ = false;
    uint32_t pc_ = kNoPc;
    Position start_{};
    Position round_{};
    std::array<uint32_t, 32> registers_{};
    std::array<uint32_t, WriteWatch::kMaxWords> addresses_{};
    std::array<uint32_t, WriteWatch::kMaxWords> values_{};
};

}  // namespace tilesim
