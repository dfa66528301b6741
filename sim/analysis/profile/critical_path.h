#pragma once

#include <optional>

#include "models/isa/tensix.h"
#include "sim/analysis/profile/reasons.h"

namespace tilesim {

// The chain of work that decided when something happened, kept as its cycles by kind.
struct Path {
    std::array<Cycle, kLimitCount> cycles{};
    Cycle end = 0;
    Limit doing = Limit::Startup;  // from `end` on

    void extend(Cycle cycle) {
        if (cycle > end) {
            cycles[static_cast<unsigned>(doing)] += cycle - end;
            end = cycle;
        }
    }
};

// Finds the critical path as the run goes, in constant memory. Each core, thread and queueing unit has the path that
// leads to its present. Work extends that. When a wait ends, the waiter takes over the path of whoever ended it.
class CriticalPath {
public:
    explicit CriticalPath(Cycle start);

    // A thread leaves `stall`, which is None after an issue. `next` is at its wait gate, if anything is.
    void thread_moves(unsigned thread, Stall stall, Cycle cycle, const Issue* next);
    void issued(const Issue& issue, Unit unit);
    void occupied(const EngineOccupied& span);
    void bank_changed(const BankChanged& change);
    void semaphore_changed(const SemaphoreChanged& change);

    // All that the core's path holds until `cycle` was start-up.
    void core_starts(Core core, Cycle cycle);
    void core_stored(const CoreAccessed& store);
    // Something wrote a word that the core may be polling.
    void may_release(Core core, const Cause& writer, Cycle cycle) {
        releases_[index_of(core)] = path_of(writer, cycle);
    }
    // Another worker did.
    void signalled(Core core, Cycle cycle) { signals_[index_of(core)] = cycle; }
    void transferred(const NocTransferred& transfer);
    void core_polled(Core core, CoreUse use, Cycle from, Cycle until);
    void core_blocked(const CoreStalled& stall, CoreUse use);

    // To the store that ended the run at `end` or, if none did, to the last store or issue.
    Path result(std::optional<Cycle> end) const;

private:
    // An unpacker or the packer, which works through its instructions after they issue.
    struct Queue {
        Path path;
        Cycle until = 0;
        unsigned thread = 0;
        std::array<Cycle, 256> shortest_lead{};  // by opcode: from an issue to the start of its work, plus one
    };

    struct Thread {
        Path path;
        Cycle last_issue = 0;
        uint32_t semaphores = 0;     // of its last SEMWAIT
        std::array<Path, 128> jobs;  // by serial, for the instructions that it has queued
    };

    static unsigned index_of(Core core) { return static_cast<unsigned>(core); }
    Path& job_of(const Issue& issue) {
        auto& jobs = threads_[issue.thread].jobs;
        return jobs[issue.serial % jobs.size()];
    }
    Path path_of(const Cause& cause, Cycle cycle);
    const Path* releaser_of(unsigned thread, Stall stall, const Issue* next) const;
    const Path& last_work_of(unsigned thread) const;
    void resume(Core core, const Path& releaser, Cycle cycle);

    Cycle start_;
    std::array<Path, kCoreCount> cores_;
    std::array<std::optional<Path>, kCoreCount> releases_;
    std::array<Cycle, kCoreCount> signals_{};  // the latest
    std::array<Limit, kCoreCount> last_transfer_{};
    std::array<Thread, kThreadCount> threads_;
    std::array<Queue, 3> queues_;  // the unpackers, then the packer
    std::array<std::array<BankOwner, 2>, 2> owners_{};
    std::array<std::array<Path, 2>, 2> handed_;  // by Src and new owner
    std::array<Path, 8> semaphores_;
    Path mail_;
    Core last_storer_ = Core::Brisc;
    Cycle last_store_ = 0;
};

}  // namespace tilesim
