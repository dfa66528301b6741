#pragma once

#include "sim/analysis/races/sweep.h"

namespace tilesim::races {

constexpr const char* kRacesFileName = "races.json";

// `replay` holds the words of the command that replays the sweep's smallest delay.
std::string races_json(std::span<const Race> races, const SweepOptions& options, const SweepResult& swept,
                       const std::vector<std::string>& replay, const RunResult& result);

}  // namespace tilesim::races
