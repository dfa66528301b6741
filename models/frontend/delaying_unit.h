#pragma once

#include "models/sched/backend_unit.h"
#include "models/sched/delay_source.h"

namespace tilesim {

// Stands between one thread and a unit in a run with delays, so that other runs pay nothing.
class DelayingUnit final : public BackendUnit {
public:
    DelayingUnit(BackendUnit& unit, DelaySource& delays) : unit_(unit), delays_(delays) {}

    Dispatch present(const Issue& issue) override;

private:
    BackendUnit& unit_;
    DelaySource& delays_;
    uint64_t asked_for_ = ~uint64_t{0};
    Cycle held_until_ = 0;
};

}  // namespace tilesim
