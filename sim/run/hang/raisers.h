// Who should have raised a word that a worker polls. No event tells, so it is inferred from the signals so far.
#pragma once

#include <span>

#include "sim/run/hang/needs.h"
#include "sim/run/hang/signal_log.h"

namespace tilesim {

struct Raisers {
    std::vector<const Standstill*> suspects;
    std::vector<const SignalLog::Route*> received;  // at this word
    std::vector<const SignalLog::Route*> strays;    // at its address, on workers that run nothing
};

Raisers raisers_of(const Standstill& waiter, uint32_t address, std::span<const Standstill> tiles, const SignalLog& log);

// What has and has not arrived, and what to check.
std::string advice_on(const Raisers& raisers);

const Standstill* tile_at(Coordinate worker, std::span<const Standstill> tiles);

}  // namespace tilesim
