#pragma once

#include <vector>

#include "models/events/observer.h"
#include "models/sched/delay_source.h"
#include "sim/run/stage.h"

namespace tilesim {

// A job's delays on one worker. It is also an observer, because cores ask for delays only while they are observed.
class DelayPlan final : public DelaySource, public Observer {
public:
    DelayPlan(const std::vector<Delay>& delays, Coordinate worker);

    void begin(const Stage* stage) { stage_ = stage; }  // null while the worker rests
    // Warns of each delay that matched nothing on any worker.
    static void warn_of_unused(const std::vector<Delay>& delays, const ByWorker<DelayPlan>& plans);

    Interests interests() const override;
    Cycle before_instruction(Origin origin) override;
    Cycle before_landing(Origin origin) override;
    Cycle before_issue(const Issue& issue) override;

private:
    struct Entry {
        const Delay* delay;
        uint64_t matches = 0;
        bool is_within = false;  // the core's last instruction matched
    };

    bool is_at(const Delay& delay, Origin origin) const;
    Cycle cycles_at(Delay::Kind kind, unsigned who, Origin origin, std::string_view mnemonic = {});

    std::vector<Entry> entries_;
    const Stage* stage_ = nullptr;
};

}  // namespace tilesim
