#pragma once

#include <string>

#include "models/events/events.h"

namespace tilesim {

// One line of a hang report.
struct Wait {
    std::string who;   // "trisc0", or "math thread"
    std::string what;  // "polls semaphore 1, which holds 0"
    Origin origin;
    bool finished = false;  // a core that has parked itself in a jump to itself
};

}  // namespace tilesim
