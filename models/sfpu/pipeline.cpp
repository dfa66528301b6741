#include "models/sfpu/pipeline.h"

#include "models/events/unmodelled.h"
#include "models/sfpu/control.h"
#include "models/sfpu/vector_flow.h"

namespace tilesim::sfpu {
namespace {

constexpr unsigned slot(SubUnit unit) { return static_cast<unsigned>(unit); }

bool is_active(const Task* task) { return task != nullptr && task->op.opcode != Opcode::Sfpnop; }

// Through the port that a lane shuffle uses in its second cycle.
bool writes_at_once(const Operation& op) {
    return op.writes != 0 && !op.two_cycles && op.opcode != Opcode::Sfpconfig && op.opcode != Opcode::Sfptransp;
}

}  // namespace

VectorContext Pipeline::context_of(const Task& task, Cycle now, LaneMask enabled) {
    return {tile_, state, task.issue, now, enabled, task.address, &settings_.of(task.issue.thread)};
}

void Pipeline::run_cycle(Cycle now, const Issue* issue) {
    Tasks tasks{};
    for (unsigned unit = 0; unit < kScheduledUnits; ++unit) {
        tasks[unit] = macros_.due(unit);
    }
    if (issue == nullptr) {
        run_together(tasks, now);
        return macros_.end_cycle(now, false, state);
    }

    Task issued{operations.issued(issue->word), *issue};
    if (issued.op.moves_dst) {
        issued.address = take_dst_address(tile_, *issue, settings_.of(issue->thread));
        // It does not wait for the half, which would shift it against the macros' steps.
        tile_.dst_halves.hold(DstClient::Vector, half_used_by(issued.op, context_of(issued, now, 0)),
                              now + 1 + tile_.timing.vector_dst_hold);
    }
    if (admit(issued, now)) {
        if (const Task*& place = tasks[slot(issued.op.unit)]; place == nullptr) {
            place = &issued;
        } else {
            tile_.events.report(now, *issue, Rule::VectorInstructionDiscarded);
        }
    }
    if (issued.op.opcode != Opcode::Sfploadmacro) {
        run_together(tasks, now);
        return macros_.end_cycle(now, true, state);
    }

    const op::Sfpload load{.vd = MacroSchedule::register_of(issued.op, issued.address), .mode = issued.op.mode};
    const Task first_step{operations.issued(load.encode(issue->arch)), *issue, issued.address};
    tasks[slot(SubUnit::Load)] = &first_step;
    run_together(tasks, now);
    macros_.end_cycle(now, true, state);
    macros_.add(issued, context_of(issued, now, 0));
}

// Takes the instruction as a template if it is one. True if it goes on to its sub-unit.
bool Pipeline::admit(const Task& issued, Cycle now) {
    const Operation& op = issued.op;
    if (now == unsettled_.cycle) {
        const unsigned index = unsettled_.index;
        const bool of_macro = index == kMacroOptions || index == kFirstSequence + op.vd / 4;
        const bool of_backdoor = index == kLaneConfig || (index < kFirstSequence && takes_as_template(op));
        if (op.opcode == Opcode::Sfploadmacro ? of_macro : op.backdoor && of_backdoor) {
            tile_.events.report(now, issued.issue, Rule::VectorConfigNotSettled);
        }
    }
    if (takes_as_template(op)) {
        Lanes word;
        word.fill(issued.issue.word);
        write_configuration(kFirstTemplate + op.vd % 4, word, context_of(issued, now, 0));
        return false;
    }
    if (op.backdoor && state.lanes_with(LaneOption::NoBackdoor) != kAllLanes) {
        unmodelled(issued.issue, "DISABLE_BACKDOOR_LOAD in some lanes only");
    }
    return true;
}

// Reports instructions that get an old value, or that need the same hardware.
void Pipeline::check_meetings(const Tasks& tasks, Cycle now) {
    const auto report = [&](const Task* task, Rule rule) { tile_.events.report(now, task->issue, rule); };
    for (const Task* task : tasks) {
        // A swap that compares nothing reads only in its second cycle.
        if (task != nullptr && (task->op.reads & hidden_in(now)) != 0 &&
            (task->op.opcode != Opcode::Sfpswap || task->op.mode != swap::kAlways)) {
            report(task, task->op.scheduled || late_.scheduled ? Rule::StaleMacroOperand : Rule::StaleVectorOperand);
        }
    }
    const Task* simple = tasks[slot(SubUnit::Simple)];
    const Task* round = tasks[slot(SubUnit::Round)];
    if (is_active(simple) && is_active(round) &&
        (simple->op.result == kMacroRegister) == (round->op.result == kMacroRegister)) {
        report(round, Rule::MacroConflict);
    }
    if (is_active(simple) && simple->op.exclusive && is_active(tasks[slot(SubUnit::MultiplyAdd)])) {
        report(simple, Rule::MacroConflict);
    }
    const bool shared_hardware_busy = now == swap_ends_;
    const bool after_shuffle = shuffle_lingers_;
    for (const Task* task : {simple, round}) {
        if (is_active(task) && shared_hardware_busy && (!after_shuffle || writes_at_once(task->op))) {
            report(task, after_shuffle && !task->op.scheduled ? Rule::InstructionMeetsShuffle : Rule::MacroConflict);
        }
        if (is_active(task) && (task->op.exclusive || task->op.lingers)) {
            swap_ends_ = now + 1;
            shuffle_lingers_ = task->op.lingers;
        }
    }
}

void Pipeline::run_together(const Tasks& tasks, Cycle now) {
    check_meetings(tasks, now);

    // A later write wins, so the instructions whose results land last run last.
    constexpr std::array kOrder = {SubUnit::Load, SubUnit::Store, SubUnit::Round, SubUnit::Simple,
                                   SubUnit::MultiplyAdd};
    const RegisterSet hidden = hidden_in(now);
    RegisterSet written = hidden;
    RegisterSet held = 0;
    for (const SubUnit unit : kOrder) {
        if (const Task* task = tasks[slot(unit)]) {
            held |= task->op.reads & written;
            written |= task->op.writes;
        }
    }
    for_each_register(held, [&](unsigned i) {
        before_cycle_[i] = (hidden >> i & 1) != 0 ? before_late_[i] : state.lregs[i];
        state.visible[i] = &before_cycle_[i];
    });

    const LaneMask enabled = state.enabled();
    for (const SubUnit unit : kOrder) {
        const Task* task = tasks[slot(unit)];
        if (task == nullptr) {
            continue;
        }
        const Operation& op = task->op;
        const VectorContext vector = context_of(*task, now, enabled);
        if (op.reserved || op.undefined) {
            vector.report(op.undefined ? Rule::UndefinedVectorMode : Rule::ReservedVectorMode);
        }
        if (op.opcode == Opcode::Sfpconfig) {
            configure(op, vector);
        } else if (!op.undefined) {
            execute(op, vector, now);
        }
    }
    for_each_register(held, [&](unsigned i) { state.visible[i] = &state.lregs[i]; });
}

// Notes a change that the next instruction may miss. Of the lane configuration, only one bit is that slow.
void Pipeline::configure(const Operation& op, const VectorContext& vector) {
    const Lanes before = state.configuration[op.vd];
    const LaneMask no_backdoor = state.lanes_with(LaneOption::NoBackdoor);
    execute(op, vector, vector.cycle);
    if (op.vd == kLaneConfig ? no_backdoor != state.lanes_with(LaneOption::NoBackdoor)
                             : before != state.configuration[op.vd]) {
        unsettled_ = {vector.cycle + 1, op.vd};
    }
}

void Pipeline::execute_traced(const Operation& op, const VectorContext& vector) {
    const OpenStep step =
        tile_.events.wants(interest::kVectorFlow) && (op.reads | op.writes) != 0 ? open_step(op, vector) : nullptr;
    if (!tile_.events.wants(interest::kRows)) {
        return op.execute(op, vector);
    }
    const Registers before = state.lregs;
    op.execute(op, vector);
    for (unsigned i = 0; i < kNoRegister; ++i) {
        if (state.lregs[i] != before[i] || (i == op.result && (op.writes >> i & 1) != 0)) {
            tile_.events.emit(LregWritten{vector.cycle, vector.issue, i, state.lregs[i]});
        }
    }
}

}  // namespace tilesim::sfpu
