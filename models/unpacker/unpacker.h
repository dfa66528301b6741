#pragma once

#include <optional>

#include "models/events/wait.h"
#include "models/sched/ring.h"
#include "models/unpacker/unpack_commit.h"
#include "models/unpacker/unpack_plan.h"

namespace tilesim {

// One unpacker. It takes instructions in order, and commits each once it has had its bank for long enough.
class Unpacker final : public Actor {
public:
    Unpacker(Src src, TensixState& state);

    Dispatch present(const Issue& issue);
    Cycle act(Cycle now) override;

    // For a hang report.
    std::optional<Wait> waiting();

private:
    static constexpr uint32_t kMaxJobs = 16;

    Cycle bank_free_from(UnpackJob::Needs needs);
    // When the oldest job commits. While it has no bank that is kNever, and the release of one wakes this actor.
    Cycle schedule_oldest();

    TensixState& state_;
    SrcFile& src_;
    Occupancy& busy_;
    UnpackPlanner planner_;
    UnpackWriter writer_;
    Ring<UnpackJob, kMaxJobs> jobs_;
    Signal has_room_;
    Cycle free_at_ = 0;
    Cycle oldest_commits_at_ = kNever;
};

}  // namespace tilesim
