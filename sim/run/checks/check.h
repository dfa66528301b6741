#pragma once

#include "models/events/observer.h"
#include "sim/run/result.h"
#include "sim/run/stage.h"

namespace tilesim {

// A Cause that may be kept.
struct Culprit {
    Culprit() = default;
    Culprit(Cycle at, Cause by) : cycle(at), origin(by.origin) {
        if (by.issue != nullptr) {
            issue = *by.issue;
        }
    }

    Cycle cycle = 0;
    Origin origin;
    std::optional<Issue> issue;
};

// What one worker is running.
struct Launch {
    const ChipSpec* chip = nullptr;
    const Job* job = nullptr;  // there is one wherever the plan has our firmware
    const Stage* stage = nullptr;

    // Such as "reduce_tile (kernel.cpp:12)".
    std::string place_of(Origin origin) const;
    // Such as "cb 0 (x)".
    std::string name_of_cb(unsigned cb) const;
    const L1Buffer* buffer_in(unsigned cb) const;
};

struct SyncState;

// An observer of one tile that looks for one kind of misuse.
class Check : public Observer {
public:
    explicit Check(Observer& findings) : findings_(findings) {}

    void begin(const Launch& launch) {
        launch_ = launch;
        on_begin();
    }
    // For a worker that takes no part in a launch.
    void rest(const Launch& launch) { launch_ = launch; }
    // For a kernel that has finished.
    virtual void end(const SyncState& /*sync*/) {}

protected:
    virtual void on_begin() {}

    const Launch& launch() const { return launch_; }
    void report(const Culprit& culprit, Rule rule, std::string_view detail) {
        findings_.on(
            Finding{culprit.cycle, culprit.issue ? Cause(*culprit.issue) : Cause(culprit.origin), rule, detail});
    }

private:
    Observer& findings_;
    Launch launch_;
};

}  // namespace tilesim
