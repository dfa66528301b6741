#pragma once

#include <vector>

#include "models/events/events.h"

namespace tilesim {

struct CoreExecuted;
struct CoreStalled;
struct CoreAccessed;

// Traces and analyses override the events that they need. An observer cannot change the run.
class Observer {
public:
    virtual ~Observer() = default;

    // One that answers false gets findings alone, and leaves the run at full speed.
    virtual bool wants_all_events() const { return true; }
    // Whether it also gets those of models/events/core_events.h, which are many.
    virtual bool wants_core_events() const { return false; }

    virtual void on(const InstructionIssued& /*event*/) {}
    virtual void on(const ThreadStalled& /*event*/) {}
    virtual void on(const EngineOccupied& /*event*/) {}
    virtual void on(const DstWritten& /*event*/) {}
    virtual void on(const DstFlagsWritten& /*event*/) {}
    virtual void on(const SrcWritten& /*event*/) {}
    virtual void on(const LregWritten& /*event*/) {}
    virtual void on(const BankChanged& /*event*/) {}
    virtual void on(const ConfigWritten& /*event*/) {}
    virtual void on(const GprWritten& /*event*/) {}
    virtual void on(const SemaphoreChanged& /*event*/) {}
    virtual void on(const DebugFeaturesWritten& /*event*/) {}
    virtual void on(const L1Packed& /*event*/) {}
    virtual void on(const NocTransferred& /*event*/) {}
    virtual void on(const Finding& /*event*/) {}
    virtual void on(const CoreExecuted& /*event*/) {}
    virtual void on(const CoreStalled& /*event*/) {}
    virtual void on(const CoreAccessed& /*event*/) {}
};

class EventStream {
public:
    void attach(Observer& observer) {
        observers_.push_back(&observer);
        if (observer.wants_all_events()) {
            tracers_.push_back(&observer);
            tracing_ = true;
        }
        if (observer.wants_core_events()) {
            core_tracers_.push_back(&observer);
        }
    }

    // Lets a unit skip a loop that only builds events.
    bool tracing() const { return __builtin_expect(static_cast<long>(tracing_), 0) != 0; }

    template <typename Event>
    [[gnu::always_inline]] void emit(const Event& event) const {
        if (tracing()) {
            deliver(event, tracers_);
        }
    }

    bool tracing_cores() const { return !core_tracers_.empty(); }

    template <typename Event>
    void emit_from_core(const Event& event) const {
        deliver(event, core_tracers_);
    }

    void report(Cycle cycle, Cause cause, Rule rule, std::string_view detail = {}) const {
        deliver(Finding{cycle, cause, rule, detail}, observers_);
    }

private:
    // By value, so that the event is built only on this path.
    template <typename Event>
    [[gnu::cold, gnu::noinline]] static void deliver(Event event, const std::vector<Observer*>& observers) {
        for (Observer* observer : observers) {
            observer->on(event);
        }
    }

    bool tracing_ = false;
    std::vector<Observer*> observers_;
    std::vector<Observer*> tracers_;
    std::vector<Observer*> core_tracers_;
};

}  // namespace tilesim
