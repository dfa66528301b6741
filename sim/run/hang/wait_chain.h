// Follows waits from party to party, to the cycle or the dead end that holds the tile up.
#pragma once

#include "sim/run/hang/needs.h"

namespace tilesim {

struct Link {
    const Wait* wait;
    std::optional<Need> need;  // absent if the wait is for no other party
};

// A cycle of waits with the most suspect first, or the one wait at a dead end. Empty if nothing waits.
std::vector<Link> root_of_hang(const Standstill& tile);

// Why a party does not act, such as "has finished".
std::string standing_of(Core party, const Standstill& tile);

}  // namespace tilesim
