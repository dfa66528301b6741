#pragma once

#include <optional>
#include <span>

#include "sim/analysis/races/race.h"
#include "sim/run/run.h"

namespace tilesim::races {

struct SweepOptions {
    uint64_t seed = 1;
    uint64_t runs = 400;
    uint64_t seconds = 20;
};

// A delay, and what it does to the result.
struct Witness {
    Delay delay;
    std::string change;
    SourceLocation source;
    std::optional<size_t> race;  // that it was aimed at
};

struct SweepResult {
    uint64_t runs = 0;
    bool ran_out_of_time = false;
    std::optional<Witness> smallest;
};

// Runs the job again and again with one more delay: first at the racing steps, and then at random `places`.
// The runs that it makes depend on the seed alone, and the time limit only cuts them short.
SweepResult sweep(Job job, const RunResult& undelayed, std::span<const Race> races, std::span<const Delay> places,
                  const SweepOptions& options);

}  // namespace tilesim::races
