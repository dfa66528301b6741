#pragma once

#include "models/events/events.h"

namespace tilesim {

// Says how many cycles to add at each place, as NOPs or contention would on a card. Each is asked once.
class DelaySource {
public:
    virtual ~DelaySource() = default;

    // Cores ask only while an observer wants their events.
    virtual Cycle before_instruction(Origin origin) = 0;
    virtual Cycle before_landing(Origin origin) = 0;  // of a store to the configuration
    virtual Cycle before_issue(const Issue& issue) = 0;
};

}  // namespace tilesim
