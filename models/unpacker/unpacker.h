#pragma once

#include <optional>

#include "models/events/wait.h"
#include "models/sched/ring.h"
#include "models/unpacker/unpack_commit.h"
#include "models/unpacker/unpack_plan.h"

namespace tilesim {

// One unpacker. It takes instructions in order, and commits each once it has had its bank for long enough.
// It fetches ahead, so only the last stage waits for the bank.
class Unpacker final : public Actor {
public:
    Unpacker(Src src, TensixState& state, Cycle& both_ports_free_at);

    Dispatch present(const Issue& issue);
    Cycle act(Cycle now) override;

    // For a hang report.
    std::optional<Wait> waiting();

private:
    static constexpr uint32_t kMaxJobs = 16;

    Cycle bank_free_from(UnpackJob::Needs needs);
    // When the oldest job commits or, if that is not known yet, when to ask again. While it has no bank that is
    // kNever, and the release of one wakes this actor.
    Cycle schedule_oldest(Cycle now);
    void schedule_only_job(Cycle now);
    Cycle schedule_write(const UnpackJob& job, Cycle ready, Cycle now);
    Cycle schedule_to_dst(const UnpackJob& job, Cycle ready, Cycle now);
    // Gives the job the data path, from `ready` at the earliest, and returns the cycle at which it leaves it.
    Cycle occupy(const UnpackJob& job, Cycle ready);
    uint64_t ticks_lost_to_noc(const UnpackLoad& load, Cycle start) const;

    TensixState& state_;
    SrcFile& src_;
    Occupancy& busy_;
    UnpackPlanner planner_;
    UnpackWriter writer_;
    Ring<UnpackJob, kMaxJobs> jobs_;
    Signal has_room_;
    Rate contended_rate_;  // in ticks for each bit
    Cycle& both_ports_free_at_;
    uint64_t free_at_tick_ = 0;
    Cycle clear_settles_at_ = 0;
    Cycle oldest_commits_at_ = kNever;
    Cycle oldest_done_at_ = 0;
};

}  // namespace tilesim
