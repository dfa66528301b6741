#pragma once

#include <chrono>
#include <map>
#include <tuple>

#include "models/spec/basics.h"

namespace tilesim {

// A launch that cannot go on is a hang only if the host is not about to start a core or to send a word.
// The sign of that is a host which reads the same word again and again, and writes nothing.
class HostPatience {
public:
    // Call it whenever the host writes.
    void reset() {
        reads_.clear();
        most_reads_ = most_go_reads_ = 0;
    }

    void note_read(Coordinate tile, uint64_t address, bool is_go_word) {
        if (reads_.empty()) {
            since_ = Clock::now();
        }
        if (reads_.size() < kMostWords || is_go_word) {
            unsigned& most = is_go_word ? most_go_reads_ : most_reads_;
            most = std::max(most, ++reads_[{tile.x, tile.y, address}]);
        }
    }

    // tt-metal's thread for DPRINT may be about to make room for a core that prints, and shows by its own reads.
    bool waits_for_go_word() const { return most_go_reads_ >= 3 && has_lasted(most_reads_ == 0 ? 0.3 : 3); }
    // A person at a debugger's prompt does not read this often.
    bool waits_for_some_word() const { return most_reads_ >= 20 && has_lasted(1.5); }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr size_t kMostWords = 4096;

    bool has_lasted(double seconds) const { return Clock::now() - since_ >= std::chrono::duration<double>(seconds); }

    std::map<std::tuple<uint8_t, uint8_t, uint64_t>, unsigned> reads_;
    unsigned most_reads_ = 0;
    unsigned most_go_reads_ = 0;
    Clock::time_point since_;
};

}  // namespace tilesim
