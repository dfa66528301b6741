#include "models/sfpu/vector_unit.h"

#include "models/sfpu/pipeline.h"

namespace tilesim {

VectorUnit::VectorUnit(const sc_core::sc_module_name& name, TensixState& state)
    : sc_module(name),
      Actor(state.scheduler, ActorId::Vector),
      state_(state),
      pipeline_(std::make_unique<sfpu::Pipeline>(state)) {}

VectorUnit::~VectorUnit() = default;

sfpu::VectorState& VectorUnit::registers() { return pipeline_->state; }

inline void VectorUnit::accept(const Issue& issue, bool two_cycles, bool exclusive) {
    nop_from_ = issue.cycle + 1;
    others_from_ = nop_from_ + static_cast<Cycle>(exclusive);
    state_.busy.vector.busy_until(issue.thread, nop_from_ + static_cast<Cycle>(two_cycles));
    state_.events.emit(InstructionIssued{issue});
}

Dispatch VectorUnit::present(const Issue& issue) {
    sfpu::Pipeline& pipeline = *pipeline_;
    const Cycle now = issue.cycle;
    const sfpu::Operation& op = pipeline.operations.issued(issue.word);
    if (now < nop_from_ || (now < others_from_ && op.opcode != Opcode::Sfpnop)) {
        return Dispatch::retry_at(now + 1, Stall::VectorBusy);
    }
    if (pipeline.seems_to_need_late_result(op, now) &&
        state_.config.get(issue.thread, cfg::CHICKEN_BITS_sfpu_scbd_disable) == 0) {
        pipeline.note_stall(now);
        return Dispatch::retry_at(now + 1, Stall::VectorBusy);
    }
    if (pipeline.runs_alone(op, now)) [[likely]] {
        accept(issue, op.two_cycles, op.exclusive);
        pipeline.run_alone(op, issue);
    } else {
        const bool executes = !pipeline.takes_as_template(op);
        accept(issue, op.two_cycles && executes, op.exclusive && executes);
        pipeline.run_cycle(now, &issue);
        wake(pipeline.has_work_without_issue() ? now + 1 : kNever);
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
