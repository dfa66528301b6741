#include "sim/run/hang/loop_proof.h"

#include <algorithm>

#include "sim/run/hang/partial_core.h"

namespace tilesim {

namespace {

constexpr unsigned kProofSteps = 20'000;
constexpr unsigned kRoundSteps = 200;
constexpr unsigned kHaltingInstructions = 64;  // what a watchdog may run between its loop and its halt

using Predecessors = std::map<uint32_t, std::set<uint32_t>>;

std::set<uint32_t> all_that_reach(uint32_t target, Predecessors& predecessors) {
    std::set<uint32_t> found;
    for (std::vector<uint32_t> left{target}; !left.empty();) {
        const uint32_t pc = left.back();
        left.pop_back();
        std::ranges::copy_if(predecessors[pc], std::back_inserter(left),
                             [&](uint32_t before) { return found.insert(before).second; });
    }
    return found;
}

}  // namespace

std::optional<std::set<uint32_t>> prove_endless(const Wait& core, const Surroundings& surroundings) {
    using Place = std::vector<uint32_t>;  // the calls that are open, and then the program counter
    std::map<Place, PartialCore> known{{{core.origin.pc}, PartialCore(core.registers)}};
    std::set<Place> left{{core.origin.pc}};
    Predecessors predecessors;
    std::set<uint32_t> loads;
    std::set<uint32_t> stored;
    for (unsigned steps = 0; !left.empty(); ++steps) {
        Place place = left.extract(left.begin()).value();
        const uint32_t pc = place.back();
        PartialCore state = known.at(place);
        const PartialCore::Step step = state.execute(pc, surroundings);
        if (!step.is_understood || steps == kProofSteps) {
            return std::nullopt;
        }
        if (step.loaded) {
            loads.insert(pc);
        } else if (step.stored) {
            stored.insert(*step.stored);
        }
        place.resize(std::max<ptrdiff_t>(1, std::ssize(place) + step.calls));
        for (const uint32_t next : step.next) {
            place.back() = next;
            predecessors[next].insert(pc);
            const auto [entry, is_new] = known.try_emplace(place, state);
            if (is_new || entry->second.merge(state, surroundings)) {
                left.insert(place);
            }
        }
    }
    // A computation that leads to a halt or to another loop is still at work, and its hang is yet to come.
    const std::set<uint32_t> loop = all_that_reach(core.origin.pc, predecessors);
    const size_t beyond = predecessors.size() - loop.size();
    const bool only_polls = !loads.empty() && std::ranges::includes(loop, loads);
    if (loop.empty() || (beyond != 0 && (!only_polls || beyond > kHaltingInstructions))) {
        return std::nullopt;
    }
    return stored;
}

PolledWords words_polled_by(const Wait& core, const Surroundings& surroundings) {
    PartialCore state(core.registers);
    std::vector<std::pair<uint32_t, uint32_t>> loads;  // address and program counter
    std::set<uint32_t> stored;
    uint32_t pc = core.origin.pc;
    unsigned rounds = 0;
    for (unsigned steps = 0; steps < kRoundSteps && rounds < 3; ++steps) {
        const PartialCore::Step step = state.execute(pc, surroundings);
        if (step.next.empty() || step.next.size() > 1) {
            break;
        }
        if (step.loaded) {
            loads.emplace_back(*step.loaded, pc);
        } else if (step.stored) {
            stored.insert(*step.stored);
        }
        pc = step.next.front();
        rounds += pc == core.origin.pc ? 1 : 0;
    }
    PolledWords polled;
    for (const auto& [address, at] : loads) {
        const bool repeats = std::ranges::count(loads, std::pair{address, at}) > 1;
        if (repeats && stored.insert(address).second) {
            polled.pc = polled.addresses.empty() ? at : polled.pc;
            polled.addresses.push_back(address);
        }
    }
    return polled;
}

}  // namespace tilesim
