#pragma once

#include <type_traits>
#include <vector>

#include "models/events/events.h"

namespace tilesim {

struct CoreExecuted;
struct CoreStalled;
struct CoreAccessed;
class DataFlow;

// The kinds of event, a bit each. Every observer gets findings.
using Interests = uint32_t;
namespace interest {
constexpr Interests kIssues = 1U << 0;        // InstructionIssued, ThreadStalled, EngineOccupied
constexpr Interests kRows = 1U << 1;          // DstWritten, DstFlagsWritten, SrcWritten, LregWritten
constexpr Interests kSettings = 1U << 2;      // ConfigWritten, DebugFeaturesWritten
constexpr Interests kBanks = 1U << 3;         // BankChanged
constexpr Interests kTransfers = 1U << 4;     // L1Packed, NocTransferred, NocArrived
constexpr Interests kControl = 1U << 5;       // GprWritten, SemaphoreChanged and the rest of events.h
constexpr Interests kCoreTime = 1U << 6;      // CoreExecuted, CoreStalled
constexpr Interests kCoreAccesses = 1U << 7;  // CoreAccessed
// DataFlow, by unit.
constexpr Interests kUnpackFlow = 1U << 8;
constexpr Interests kMatrixFlow = 1U << 9;
constexpr Interests kVectorFlow = 1U << 10;
constexpr Interests kPackFlow = 1U << 11;
constexpr Interests kScalarFlow = 1U << 12;  // the scalar unit, the mover and the cores' window on Dst
constexpr Interests kNocFlow = 1U << 13;
// These leave the units on their fast paths.
constexpr Interests kModes = 1U << 20;    // ModeChanged
constexpr Interests kStreams = 1U << 21;  // StreamWritten
constexpr Interests kSignals = 1U << 22;  // NocSignalled

constexpr Interests kTile = kIssues | kRows | kSettings | kBanks | kTransfers | kControl;
constexpr Interests kCores = kCoreTime | kCoreAccesses;
constexpr Interests kFlow = kUnpackFlow | kMatrixFlow | kVectorFlow | kPackFlow | kScalarFlow | kNocFlow;

template <typename Event, typename... Kinds>
constexpr bool kAmong = (std::is_same_v<Event, Kinds> || ...);

template <typename Event>
constexpr Interests kOf = kAmong<Event, InstructionIssued, ThreadStalled, EngineOccupied>       ? kIssues
                          : kAmong<Event, DstWritten, DstFlagsWritten, SrcWritten, LregWritten> ? kRows
                          : kAmong<Event, ConfigWritten, DebugFeaturesWritten>                  ? kSettings
                          : kAmong<Event, BankChanged>                                          ? kBanks
                          : kAmong<Event, L1Packed, NocTransferred, NocArrived>                 ? kTransfers
                          : kAmong<Event, NocSignalled>                                         ? kSignals
                          : kAmong<Event, CoreExecuted, CoreStalled>                            ? kCoreTime
                          : kAmong<Event, ModeChanged>                                          ? kModes
                          : kAmong<Event, StreamWritten>                                        ? kStreams
                          : kAmong<Event, CoreAccessed>                                         ? kCoreAccesses
                                                                                                : kControl;
}  // namespace interest

// Traces and analyses override the events that they need. An observer cannot change the run.
class Observer {
public:
    virtual ~Observer() = default;

    // With none, it gets findings alone and leaves the run at full speed. It is asked again after interests_changed().
    virtual Interests interests() const { return interest::kTile; }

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
    virtual void on(const NocArrived& /*event*/) {}
    virtual void on(const NocSignalled& /*event*/) {}
    virtual void on(const ModeChanged& /*event*/) {}
    virtual void on(const StreamWritten& /*event*/) {}
    virtual void on(const Finding& /*event*/) {}
    virtual void on(const CoreExecuted& /*event*/) {}
    virtual void on(const CoreStalled& /*event*/) {}
    virtual void on(const CoreAccessed& /*event*/) {}
    // See models/events/data_flow.h.
    virtual void on(const DataFlow& /*event*/) {}
    virtual void after(const DataFlow& /*event*/) {}

protected:
    // Call it while handling an event. The change holds from the next one on.
    void interests_changed() { interests_changed_ = true; }

private:
    friend class EventStream;
    bool interests_changed_ = false;
};

class EventStream {
public:
    void attach(Observer& observer) {
        listeners_.push_back({&observer, 0});
        refresh();
    }
    void detach(const Observer& observer);  // between runs

    // These let a unit skip work that only builds events.
    bool wants(Interests kinds) const { return __builtin_expect(static_cast<long>((wanted_ & kinds) != 0), 0) != 0; }
    bool tracing() const { return wants(interest::kTile); }
    bool tracing_cores() const { return wants(interest::kCores); }

    template <typename Event>
    [[gnu::always_inline]] void emit(const Event& event) const {
        if (wants(interest::kOf<Event>)) {
            deliver(Event(event), interest::kOf<Event>);  // a copy, so that only this path needs the event in memory
        }
    }

    // For a caller that has asked wants(). The copy would stall the host, row after row.
    template <typename Event>
    void emit_wanted(const Event& event) const {
        deliver(event, interest::kOf<Event>);
    }

    void report(Cycle cycle, Cause cause, Rule rule, std::string_view detail = {}) const {
        deliver(Finding{cycle, cause, rule, detail}, kFindings);
    }

    // Bracket a step. Whoever got its beginning gets its end.
    void begin(const DataFlow& flow, Interests kind) const;
    void end(const DataFlow& flow, Interests kind) const;

private:
    static constexpr Interests kFindings = 1U << 31;

    struct Listener {
        Observer* observer;
        Interests interests;
    };

    template <typename Event>
    [[gnu::noinline]] void deliver(const Event& event, Interests kind) const {
        bool changed = false;
        for (const Listener& listener : listeners_) {
            if ((listener.interests & kind) != 0) {
                listener.observer->on(event);
                changed |= listener.observer->interests_changed_;
            }
        }
        if (changed && open_steps_ == 0) {
            refresh();
        }
    }
    void refresh() const;

    mutable Interests wanted_ = 0;
    mutable unsigned open_steps_ = 0;
    mutable std::vector<Listener> listeners_;
};

}  // namespace tilesim
