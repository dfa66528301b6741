#pragma once

#include "models/events/events.h"
#include "models/sched/scheduler.h"

namespace tilesim {

// A unit's answer to the instruction that a thread presents.
struct Dispatch {
    Cycle next;   // when the thread may present its next instruction, or this one again
    Stall stall;  // None if the unit took the instruction

    static Dispatch taken(Cycle thread_free_at) { return {thread_free_at, Stall::None}; }
    static Dispatch retry_at(Cycle cycle, Stall reason) { return {cycle, reason}; }
    static Dispatch retry_on(Signal& signal, const Issue& issue, Stall reason) {
        signal.wait(ActorId::Thread0 + issue.thread);
        return {kNever, reason};
    }
};

// For a unit that queues instructions. A whole-struct copy stalls the host, as the thread has just written the fields.
inline void copy_issue(const Issue& from, Issue& to) {
    to.cycle = from.cycle;
    to.serial = from.serial;
    to.origin = from.origin;
    to.word = from.word;
    to.thread = from.thread;
    to.arch = from.arch;
}

// An execution unit behind the wait gates.
class BackendUnit {
public:
    virtual ~BackendUnit() = default;

    // Called in the thread's turn, at issue.cycle. A unit that takes the instruction emits InstructionIssued before
    // any of its effects. One that does not must change nothing.
    virtual Dispatch present(const Issue& issue) = 0;
};

// Tracks when a unit has finished with each thread's instructions, for STALLWAIT and for a core's TTSync.
class Occupancy {
public:
    explicit Occupancy(Scheduler& scheduler) : drained_(scheduler) {}

    // For an instruction whose end is known when it issues.
    void busy_until(unsigned thread, Cycle end) { idle_at_[thread] = std::max(idle_at_[thread], end); }

    // For one that waits in a queue: begin() when it issues, and finish() once its end is known.
    void begin(unsigned thread) { ++open_[thread]; }
    void finish(unsigned thread, Cycle end) {
        busy_until(thread, end);
        if (--open_[thread] == 0) {
            drained_.notify(end);
        }
    }

    // The first cycle with none of the thread's instructions in the unit. While that is unknown, it is kNever and
    // `waiter` is woken when that may have changed.
    Cycle idle_at(unsigned thread, ActorId waiter) {
        if (open_[thread] != 0) {
            drained_.wait(waiter);
            return kNever;
        }
        return idle_at_[thread];
    }

private:
    std::array<Cycle, kThreadCount> idle_at_{};
    std::array<uint32_t, kThreadCount> open_{};
    Signal drained_;
};

}  // namespace tilesim
