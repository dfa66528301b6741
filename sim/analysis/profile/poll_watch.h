#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "models/events/core_events.h"

namespace tilesim {

// The shared words that a core has loaded since it last changed anything. Most waits are too short for the core to
// fall asleep, so this finds them: one instruction loads one word again, until it has changed.
class PollWatch {
public:
    // If the load ends a wait, returns the cycle in which that began. `effects` counts the core's stores and pushes.
    std::optional<Cycle> load(const CoreAccessed& load, uint64_t effects) {
        constexpr size_t kMostWords = 128;
        if (effects != effects_ || words_.size() == kMostWords) {
            clear();
            effects_ = effects;
        }
        for (Word& word : words_) {
            if (word.pc == load.origin.pc && word.address == load.address) {
                if (word.value == load.value) {
                    return std::nullopt;
                }
                word.value = load.value;
                return std::exchange(word.since, load.cycle);
            }
        }
        words_.push_back({load.origin.pc, load.address, load.value, load.cycle});
        return std::nullopt;
    }

    // The core slept in a loop, so the loop changes nothing. Returns the cycle in which the wait began.
    Cycle slept(const CoreStalled& sleep, uint64_t effects) {
        effects_ = effects;
        const auto word = std::find_if(words_.rbegin(), words_.rend(),
                                       [&](const Word& seen) { return seen.address / 4 == sleep.address / 4; });
        return word == words_.rend() ? sleep.from : word->since;
    }

    void clear() { words_.clear(); }

    bool covers(uint32_t address, uint32_t bytes) const {
        return std::ranges::any_of(words_, [&](const Word& word) { return (word.address | 3) - address < bytes + 3; });
    }

private:
    struct Word {
        uint32_t pc;
        uint32_t address;
        uint32_t value;
        Cycle since;
    };

    std::vector<Word> words_;
    uint64_t effects_ = 0;
};

}  // namespace tilesim
