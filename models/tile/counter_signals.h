#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>

#include "models/events/observer.h"

namespace tilesim {

enum class CounterBank : uint8_t { Threads, Unpack, Fpu, L1, Pack };

// The signals behind the performance counters, made from the tile's events. Each is the number of cycles in which it
// has been high. A signal's number within its bank is the one that software selects.
class CounterSignals : public Observer {
public:
    using Totals = std::map<unsigned, Cycle>;

    CounterSignals();

    // Of the cycles before `now`, which is no earlier than the last event's cause. It has the modelled signals alone.
    Totals totals(CounterBank bank, Cycle now) const;

    void on(const InstructionIssued& event) override;
    void on(const ThreadStalled& event) override;
    void on(const EngineOccupied& event) override;

private:
    // The union of spans, which may overlap and lie ahead.
    class Signal {
    public:
        void add(Cycle from, Cycle until, Cycle now);
        void hold(Cycle from);
        void release(Cycle now);
        Cycle total(Cycle now) const;

    private:
        Cycle past_ = 0;
        std::deque<std::pair<Cycle, Cycle>> spans_;  // apart, and in order
        unsigned holders_ = 0;
        Cycle held_from_ = 0;
    };

    struct Thread {
        std::vector<Signal*> held;    // by its present stall
        bool waits_for_room = false;  // its last SEMWAIT was for a semaphore at its maximum
    };

    Signal& signal(CounterBank bank, unsigned select) { return banks_[static_cast<unsigned>(bank)][select]; }
    void end_stall(unsigned thread, Cycle now);

    std::array<std::map<unsigned, Signal>, 5> banks_;
    std::array<Thread, kThreadCount> threads_;
    Cycle now_ = 0;
};

}  // namespace tilesim
