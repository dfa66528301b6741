#pragma once

#include "sim/analysis/profile/profile.h"
#include "sim/run/result.h"

namespace tilesim {

// How many rows to show. The defaults fill about a screen.
struct ProfileView {
    size_t calls = 10;
    size_t lines = 5;  // and zones
    size_t reasons = 4;
};

// What `tilesim profile` prints for one launch.
std::string profile_text(const Profile& profile, const RunResult& result, const ProfileView& view);

}  // namespace tilesim
