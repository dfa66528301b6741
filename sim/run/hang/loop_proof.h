// Proves that a core will never leave the loop that it is in, although the loop counts or stores as it goes.
#pragma once

#include <functional>
#include <optional>
#include <set>

#include "models/events/wait.h"

namespace tilesim {

// What a proof may take for granted.
struct Surroundings {
    std::function<uint32_t(uint32_t address)> own_word;  // of code, or of the core's local RAM
    std::function<bool(uint32_t address)> is_local;
    // A shared word's value, if it will stay so unless this core writes it.
    std::function<std::optional<uint32_t>(uint32_t address)> shared_word;
    // An access that could let something else go on ends the proof.
    std::function<bool(uint32_t address, bool is_store)> is_harmless;
    bool others_act = false;  // then pushes are harmless, and shared words do not keep what the core stores
};

// Follows every path from a core that is awake, and treats a value as unknown once it has differed between two visits.
// Gives the shared words that the loop stores to, if no path leaves it but for one that halts the core.
std::optional<std::set<uint32_t>> prove_endless(const Wait& core, const Surroundings& surroundings);

// The shared words that the core's next round loads, with the first load's address. Empty if it is in no short loop.
struct PolledWords {
    std::vector<uint32_t> addresses;
    uint32_t pc = 0;
};
PolledWords words_polled_by(const Wait& core, const Surroundings& surroundings);

}  // namespace tilesim
