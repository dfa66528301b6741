// One launch over all its workers.
#pragma once

#include "models/spec/chip_spec.h"
#include "sim/analysis/profile/profile.h"

namespace tilesim {

// The bytes that went through one DRAM channel or NoC link, and the cycles that those take it at its full rate.
struct Load {
    std::string name;
    uint64_t bytes = 0;
    Cycle cycles = 0;
};

struct LaunchProfile {
    Cycle cycles() const { return workers.front().cycles(); }
    const Profile& slowest() const;
    // The slowest, if the launch lacks this one.
    const Profile& of(std::optional<Coordinate> worker) const;
    // How evenly the workers end, and whether DRAM or a link is the limit.
    std::string sentence() const;

    std::vector<Profile> workers;
    // The busiest first.
    std::vector<Load> channels;
    std::vector<Load> links;
};

// Sorts the profiles of several workers into their launches.
std::vector<LaunchProfile> launches_of(std::vector<Profile> profiles, const ChipSpec& chip);

}  // namespace tilesim
