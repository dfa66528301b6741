#pragma once

#include <bit>

#include "models/sfpu/dst_access.h"
#include "models/sfpu/macro_schedule.h"

namespace tilesim::sfpu {

// The five sub-units, cycle by cycle. Each instruction of a cycle reads the registers as the cycle found them, and the
// results of a two-cycle instruction stay hidden for one cycle more. Writes are made at once; a reader that must not
// see one gets a copy of the old value.
class Pipeline {
public:
    explicit Pipeline(TensixState& tile)
        : operations(tile.spec.arch), tile_(tile), settings_(tile.config), macros_(tile, operations) {}

    // The test that the automatic stall makes.
    bool seems_to_need_late_result(const Operation& op, Cycle now) const {
        return now == late_.cycle && (op.presumed_reads & late_.presumed) != 0 && !takes_as_template(op);
    }
    bool takes_as_template(const Operation& op) const {
        return op.backdoor && state.lanes_with(LaneOption::NoBackdoor) == 0;
    }
    bool has_work_without_issue() const { return macros_.has_work_without_issue(state); }

    // Runs what is scheduled for this cycle, and what a thread issues in it, if anything.
    void run_cycle(Cycle now, const Issue* issue);

    // The same for the usual cycle: one instruction, and nothing for it to meet.
    bool runs_alone(const Operation& op, Cycle now) const {
        return op.plain && macros_.empty() && (op.reads & hidden_in(now)) == 0 && now != swap_ends_;
    }
    // Gives its start, which is later than `earliest` if it has to wait for its half of Dst.
    [[gnu::always_inline]] Cycle run_alone(const Operation& op, const Issue& issue, Cycle earliest) {
        VectorContext vector{tile_, state, issue, issue.cycle, state.enabled()};
        const Cycle start = op.moves_dst ? claim_dst(op, vector, earliest) : earliest;
        execute(op, vector, start);
        return start;
    }

    // The same where nothing is traced and Dst takes no part.
    [[gnu::always_inline]] void run_on_registers(const Operation& op, const Issue& issue, Cycle start) {
        if (op.two_cycles) {
            hide_results(op, start + 1);
        }
        if (op.opcode != Opcode::Sfpnop) {
            op.execute(op, {tile_, state, issue, issue.cycle, state.enabled()});
        }
    }

    VectorState state;
    OperationCache operations;

private:
    // What runs in one cycle, by sub-unit.
    using Tasks = std::array<const Task*, kScheduledUnits + 1>;

    template <typename Function>
    static void for_each_register(RegisterSet set, Function function) {
        for (; set != 0; set &= set - 1) {
            function(std::countr_zero(set));
        }
    }

    RegisterSet hidden_in(Cycle now) const { return now == late_.cycle ? late_.registers : 0; }

    [[gnu::always_inline]] void execute(const Operation& op, const VectorContext& vector, Cycle start) {
        if (op.two_cycles) {
            hide_results(op, start + 1);
        }
        if (tile_.events.wants(interest::kRows | interest::kVectorFlow)) {
            execute_traced(op, vector);
        } else {
            op.execute(op, vector);
        }
    }
    [[gnu::always_inline]] void hide_results(const Operation& op, Cycle cycle) {
        if (late_.cycle != cycle) {
            late_ = {.cycle = cycle};
        }
        for_each_register(op.writes & ~late_.registers, [&](unsigned i) { before_late_[i] = state.lregs[i]; });
        late_.registers |= op.writes;
        late_.presumed |= op.presumed_writes;
        late_.scheduled |= op.scheduled;
    }
    Cycle claim_dst(const Operation& op, VectorContext& vector, Cycle earliest) {
        vector.settings = &settings_.of(vector.issue.thread);
        vector.address = take_dst_address(tile_, vector.issue, *vector.settings);
        DstHalves& halves = tile_.dst_halves;
        const unsigned half = half_used_by(op, vector);
        const Cycle start = std::max(earliest, halves.free_for(DstClient::Vector, half));
        if (start > vector.cycle) {
            halves.vector_access = {.over_at = start + 1,
                                    .held_before = halves.held_until(DstClient::Vector, half),
                                    .half = half,
                                    .row = vector.address,
                                    .thread = vector.issue.thread,
                                    .is_store = op.opcode == Opcode::Sfpstore};
        }
        halves.hold(DstClient::Vector, half, start + 1 + tile_.timing.vector_dst_hold);
        return start;
    }
    void configure(const Operation& op, const VectorContext& vector);
    void execute_traced(const Operation& op, const VectorContext& vector);

    VectorContext context_of(const Task& task, Cycle now, LaneMask enabled);
    bool admit(const Task& issued, Cycle now);
    void check_meetings(const Tasks& tasks, Cycle now);
    void run_together(const Tasks& tasks, Cycle now);

    TensixState& tile_;
    CachedSettings<DstSettings> settings_;
    MacroSchedule macros_;

    // The results that are still hidden in one cycle.
    struct {
        Cycle cycle = kNever;
        RegisterSet registers = 0;
        RegisterSet presumed = 0;
        bool scheduled = false;
    } late_;
    Registers before_late_{};
    Registers before_cycle_{};

    Cycle swap_ends_ = kNever;      // the second cycle of a scheduled swap or lane shuffle
    bool shuffle_lingers_ = false;  // in that cycle
    // A configuration register that SFPCONFIG changed, and the cycle in which that may not show yet.
    struct {
        Cycle cycle = kNever;
        unsigned index = 0;
    } unsettled_;
};

}  // namespace tilesim::sfpu
