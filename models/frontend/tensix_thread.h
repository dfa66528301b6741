#pragma once

#include <array>
#include <deque>
#include <optional>
#include <systemc>

#include "models/events/wait.h"
#include "models/frontend/delaying_unit.h"
#include "models/frontend/instruction_queue.h"
#include "models/frontend/wait_gate.h"

namespace tilesim {

// Indexed by Unit. A missing unit's instructions are unmodelled.
using BackendUnits = std::array<BackendUnit*, kUnitCount>;

// Issues one thread's instructions in order, at most one a cycle.
class TensixThread : private Actor, public sc_core::sc_module {
public:
    TensixThread(const sc_core::sc_module_name& name, unsigned index, TensixState& state, SyncUnit& sync,
                 const BackendUnits& units);

    // Needs no turn: the word is stamped with its cycle, and a FIFO that has room now still has it then.
    // If it is full, returns false and wakes the core when there is room.
    bool push(uint32_t word, Origin origin, Cycle cycle) {
        if (queue_.full(cycle)) {
            queue_.room.wait(actor_of(origin.core));
            return false;
        }
        const Cycle arrival = queue_.push(word, origin, cycle);
        if (starved_) {
            starved_ = false;
            wake(arrival);
        }
        return true;
    }

    // The same for the words for which a TRISC has awaited places, or for none of them. See InstructionQueue.
    bool push_all(unsigned count, const auto& word_at, Origin origin, Cycle first, Cycle earliest) {
        if (starved_ || !queue_.has_room_for(count)) {
            return false;
        }
        queue_.push_all(count, word_at, origin, first, earliest);
        return true;
    }

    // After a refused push, for a core that has several more to make.
    unsigned await_places(unsigned wanted) { return queue_.await_places(wanted); }
    bool awaits_places() const { return queue_.awaits_places(); }

    // What its TRISC does through memory-mapped registers.
    void set_mop_register(unsigned index, uint32_t value, Cycle now) { queue_.set_mop_register(index, value, now); }
    Reply wait_for_mops(const Access& access);
    Reply wait_until_idle(const Access& access);

    void inject(DelaySource& delays);

    // For automatic TTSync.
    std::vector<uint32_t> pending_pushes() { return queue_.pending_pushes(at_gate_ ? &issue_ : nullptr); }
    const ResourceDeclarations& declarations() const { return queue_.declarations(); }
    Reply wait_for_progress(const Access& access) { return Reply::again_on(queue_.room, access.client); }

    Cycle free_at() const { return free_at_; }
    std::optional<Wait> wait() const;
    // For an observer that comes in the middle of a run.
    ThreadStalled standing(Cycle now) const;

private:
    friend class TileState;

    struct Route {
        uint16_t blockers;
        Unit unit;
        bool is_wait;
    };
    using Routes = std::array<Route, 256>;  // by opcode

    static const Routes& routes_of(Arch arch);

    Cycle act(Cycle now) override;
    Cycle step(Cycle now);
    Cycle issue_run(Cycle now);
    Dispatch present_without_unit();
    Cycle wait_for_instruction(Cycle now);
    void stall(Stall reason, Cycle now, const Issue* waiting);

    TensixState& state_;
    const Routes& routes_;
    BackendUnits units_;
    Issue issue_;
    bool at_gate_ = false;  // issue_ holds an instruction that has yet to pass
    bool starved_ = true;
    Cycle free_at_ = 0;
    Stall stall_ = Stall::NoInstruction;
    WaitGate gate_;
    InstructionQueue queue_;
    std::deque<DelayingUnit> delaying_units_;
};

}  // namespace tilesim
