#include "models/sfpu/vector_unit.h"

#include "models/sfpu/pipeline.h"
#include "models/spec/timing.h"

namespace tilesim {

VectorUnit::VectorUnit(const sc_core::sc_module_name& name, TensixState& state)
    : sc_module(name),
      Actor(state.scheduler, ActorId::Vector),
      state_(state),
      pipeline_(std::make_unique<sfpu::Pipeline>(state)) {}

VectorUnit::~VectorUnit() = default;

sfpu::VectorState& VectorUnit::registers() { return pipeline_->state; }

inline void VectorUnit::occupy(const Issue& issue, Cycle start, bool two_cycles, bool exclusive) {
    nop_from_ = start + 1;
    others_from_ = nop_from_ + static_cast<Cycle>(exclusive);
    state_.busy.vector.busy_until(issue.thread,
                                  nop_from_ + static_cast<Cycle>(two_cycles) + state_.timing.vector_idle_latency);
}

Dispatch VectorUnit::present(const Issue& issue) {
    sfpu::Pipeline& pipeline = *pipeline_;
    const Cycle now = issue.cycle;
    const Cycle access_over_at = state_.dst_halves.vector_access.over_at;
    if (const Cycle turn = turns_.turn_of(issue, std::max(nop_from_, access_over_at)); turn > now) {
        const bool for_dst = turn == dst_wait_over_at_ || (turn == access_over_at && turn > nop_from_);
        return Dispatch::retry_at(turn, for_dst ? Stall::DstHazard : Stall::VectorBusy);
    }
    const sfpu::Operation& op = pipeline.operations.issued(issue.word);
    Cycle start = now < others_from_ && op.opcode != Opcode::Sfpnop ? others_from_ : now;
    if (pipeline.seems_to_need_late_result(op, start) &&
        state_.config.get(issue.thread, cfg::CHICKEN_BITS_sfpu_scbd_disable) == 0) {
        ++start;
    }
    if (state_.events.tracing() || !pipeline.runs_alone(op, start)) [[unlikely]] {
        return present_unusual(issue, op, start);
    }
    if (op.moves_dst) {
        return run_alone(issue, op, start);
    }
    occupy(issue, start, op.two_cycles, op.exclusive);
    pipeline.run_on_registers(op, issue, start);
    return Dispatch::taken(issue.cycle + 1);
}

[[gnu::noinline, gnu::flatten]] Dispatch VectorUnit::run_alone(const Issue& issue, const sfpu::Operation& op,
                                                               Cycle start) {
    const Cycle started = pipeline_->run_alone(op, issue, start);
    dst_wait_over_at_ = started > start ? started + 1 : 0;
    occupy(issue, started, op.two_cycles, op.exclusive);
    return Dispatch::taken(issue.cycle + 1);
}

[[gnu::noinline]] Dispatch VectorUnit::present_unusual(const Issue& issue, const sfpu::Operation& op, Cycle start) {
    sfpu::Pipeline& pipeline = *pipeline_;
    const Cycle now = issue.cycle;
    const bool alone = pipeline.runs_alone(op, start);
    if (!alone && start > now) {
        return Dispatch::retry_at(start, Stall::VectorBusy);
    }
    state_.events.emit(InstructionIssued{issue});
    if (alone) {
        run_alone(issue, op, start);
    } else {
        const bool executes = !pipeline.takes_as_template(op);
        occupy(issue, now, op.two_cycles && executes, op.exclusive && executes);
        pipeline.run_cycle(now, &issue);
        wake(pipeline.has_work_without_issue() ? now + 1 : kNever);
    }
    if (state_.events.tracing()) {
        state_.events.emit(EngineOccupied{issue, Engine::Vector, nop_from_ - 1, nop_from_});
    }
    return Dispatch::taken(now + 1);
}

// Runs the cycles of macros in which no thread issues to the unit.
Cycle VectorUnit::act(Cycle now) {
    for (now = std::max(now, nop_from_); pipeline_->has_work_without_issue(); ++now) {
        if (!is_turn(now)) {
            return now;
        }
        pipeline_->run_cycle(now, nullptr);
        nop_from_ = now + 1;  // for a thread that a core wakes later in this cycle
    }
    return kNever;
}

}  // namespace tilesim
