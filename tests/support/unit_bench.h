#pragma once

#include <cstring>
#include <stdexcept>
#include <systemc>
#include <vector>

#include "models/events/unmodelled.h"
#include "models/state/tensix_state.h"

namespace tilesim::test {

// One backend unit on its own. The test plays thread 0, a cycle at a time.
template <typename Unit>
class UnitBench : public Observer, private Actor {
public:
    explicit UnitBench(TensixState& tensix) : Actor(tensix.scheduler, ActorId::Thread0), state(tensix) {
        state.events.attach(*this);
    }

    void advance(Cycle cycles) { state.scheduler.run_through(now += cycles); }

    // Presents the instruction until the unit takes it, and moves on to when the thread is free.
    template <typename Op>
    void issue(const Op& op) {
        for (const Cycle deadline = now + kPatience; now < deadline; advance(1)) {
            const Dispatch answer =
                unit.present({.cycle = now, .word = op.encode(state.spec.arch), .arch = state.spec.arch});
            if (answer.stall == Stall::None) {
                return advance(answer.next - now);
            }
            last_stall = answer.stall;
        }
        throw std::runtime_error("the unit never took the instruction");
    }

    // As STALLWAIT would. Gives the cycle at which the unit went idle, or kNever.
    Cycle wait_for(Occupancy& busy) {
        for (const Cycle deadline = now + kPatience; now < deadline; advance(1)) {
            if (busy.idle_at(0, ActorId::Thread0) <= now) {
                return now;
            }
        }
        return kNever;
    }

    template <typename Field>
    void set(Field field, auto value) {
        state.config.set(0, field, static_cast<uint32_t>(value));
    }

    template <typename Value>
    void put(uint32_t address, const std::vector<Value>& values) {
        std::memcpy(state.l1.data() + address, values.data(), values.size() * sizeof(Value));
    }
    template <typename Value>
    std::vector<Value> get(uint32_t address, size_t count) const {
        std::vector<Value> values(count);
        std::memcpy(values.data(), state.l1.data() + address, count * sizeof(Value));
        return values;
    }

    TensixState& state;
    Unit unit{sc_core::sc_gen_unique_name("unit"), state};
    Cycle now = 0;
    Stall last_stall = Stall::None;
    std::vector<Rule> findings;

private:
    static constexpr Cycle kPatience = 2000;

    Cycle act(Cycle /*now*/) override { return kNever; }
    void on(const Finding& finding) override { findings.push_back(finding.rule); }
};

// A base class, so that the state is there before the bench.
struct OwnedState {
    TensixState owned_state{blackhole()};
};

}  // namespace tilesim::test
