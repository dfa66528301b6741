#pragma once

#include "models/sched/backend_unit.h"
#include "models/sched/delay_source.h"

namespace tilesim {

// Stands between one thread and a unit in a run with delays, so that other runs pay nothing.
class DelayingUnit final : public BackendUnit {
public:
    DelayingUnit(BackendUnit& unit, DelaySource& delays) : unit_(unit), delays_(delays) {}

    Dispatch present(const Issue& issue) override {
        if (issue.serial != asked_for_) {
            asked_for_ = issue.serial;
            held_until_ = issue.cycle + delays_.before_issue(issue);
        }
        return issue.cycle < held_until_ ? Dispatch::retry_at(held_until_, Stall::WaitGateLag) : unit_.present(issue);
    }

private:
    BackendUnit& unit_;
    DelaySource& delays_;
    uint64_t asked_for_ = ~uint64_t{0};
    Cycle held_until_ = 0;
};

}  // namespace tilesim
