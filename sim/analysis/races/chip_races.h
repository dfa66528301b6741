#pragma once

#include <deque>

#include "sim/analysis/races/race_finder.h"

namespace tilesim::races {

// Watches each of some workers.
class ChipRaces {
public:
    ChipRaces(const Job& job, const std::vector<Coordinate>& workers, RunOptions& options);

    // One that several workers have is one entry.
    std::vector<Race> races() const;
    // As RaceFinder::places. In a job on several workers, each delays one alone.
    std::vector<Delay> places() const;

private:
    bool names_workers_;
    std::vector<Coordinate> workers_;
    std::deque<RaceFinder> finders_;
};

}  // namespace tilesim::races
