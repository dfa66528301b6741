#pragma once

#include "sim/analysis/profile/launch_profile.h"
#include "sim/run/result.h"

namespace tilesim {

// How many rows to show. The defaults fill about a screen.
struct ProfileView {
    size_t calls = 10;
    size_t lines = 5;  // and zones
    size_t reasons = 4;
    size_t workers = 8;
    std::optional<Coordinate> chosen;  // whose detail is shown; the default is the slowest
};

// What `tilesim profile` prints for one launch.
std::string profile_text(const LaunchProfile& launch, const RunResult& result, const ChipSpec& chip,
                         const ProfileView& view);

}  // namespace tilesim
