#pragma once

#include "models/events/core_events.h"
#include "models/events/observer.h"

namespace tilesim {

// Tells the observers of a core about each of its cycles, once. Call it only while there are such observers.
class CoreTimeline {
public:
    explicit CoreTimeline(const EventStream& events) : events_(events) {}

    // For the instruction that is executed next.
    void sends(uint32_t address, uint32_t value) {
        sent_to_ = address;
        sent_ = value;
    }

    void executed(Cycle cycle, Origin origin) {
        // Some cycles come twice if a core is reset while it runs ahead, or the run pauses while it awaits room.
        if (cycle >= told_until_ || (cycle == last_executed_ && cycle + 1 == told_until_)) {
            last_executed_ = cycle;
            events_.emit(CoreExecuted{cycle, origin, sent_to_, sent_});
            told_until_ = cycle + 1;
        }
        sent_to_ = 0;
    }

    // Gives `reason` the cycles before `until` that have none yet.
    void stalled(Cycle until, Origin origin, CoreStall reason, uint32_t address = 0) {
        if (until > told_until_) {
            events_.emit(CoreStalled{told_until_, until, origin, reason, address});
            told_until_ = until;
        }
    }

private:
    const EventStream& events_;
    Cycle told_until_ = 0;
    Cycle last_executed_ = kNever;
    uint32_t sent_to_ = 0;
    uint32_t sent_ = 0;
};

}  // namespace tilesim
