#include "models/sfpu/macro_schedule.h"

#include <bit>
#include <optional>

#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"
#include "models/sfpu/dst_access.h"

namespace tilesim::sfpu {
namespace {

// One sub-unit's byte of a sequence.
struct SequenceStep {
    enum Source : uint8_t { kNothing, kUndefined, kNop, kStore, kTemplate0 };

    explicit SequenceStep(uint32_t bits)
        : source(bits & 7), delay(bits >> 3 & 7), to_macro_register((bits & 0x40) != 0), keep_vc((bits & 0x80) != 0) {}

    unsigned source;
    unsigned delay;
    bool to_macro_register;
    bool keep_vc;
};

struct MacroOptions {
    explicit MacroOptions(uint32_t bits)
        : store_format(bits & 15), stores_like_load(bits >> 4 & 15), count_instructions(bits >> 8 & 15) {}

    unsigned store_format;
    unsigned stores_like_load;    // a bit for each macro
    unsigned count_instructions;  // a bit for each sub-unit
};

uint32_t macro_configuration(unsigned index, const VectorContext& vector) {
    if ((vector.state.uneven_configuration >> index & 1) != 0) [[unlikely]] {
        unmodelled(vector.issue, "a macro that differs between lanes");
    }
    return vector.state.configuration[index][0];
}

// Nothing, where the step is undefined.
std::optional<uint32_t> word_of(SequenceStep step, const VectorContext& vector) {
    switch (step.source) {
        case SequenceStep::kUndefined: return std::nullopt;
        case SequenceStep::kNop: return op::Sfpnop{}.encode();
        case SequenceStep::kStore: return op::Sfpstore{}.encode();
        default: return macro_configuration(kFirstTemplate + step.source - SequenceStep::kTemplate0, vector);
    }
}

}  // namespace

bool MacroSchedule::waits_for_instructions(const VectorState& state) const {
    return (occupied_ & MacroOptions(state.configuration[kMacroOptions][0]).count_instructions * 0x11111111) != 0;
}

bool MacroSchedule::has_work_without_issue(const VectorState& state) const {
    return (occupied_ & kDueBits) != 0 || (!empty() && !waits_for_instructions(state));
}

void MacroSchedule::remove(unsigned delay, unsigned unit, Cycle end) {
    const uint32_t bit = 1U << (delay * kScheduledUnits + unit);
    if ((occupied_ & bit) != 0) {
        occupied_ &= ~bit;
        const Task& removed = task(delay, unit);
        tile_.busy.vector.finish(removed.issue.thread, end + tile_.timing.vector_idle_latency);
        if (removed.op.unit == SubUnit::Store) {
            --tile_.dst_halves.scheduled_stores[removed.dst_half];
        }
    }
}

void MacroSchedule::end_cycle(Cycle now, bool issued, const VectorState& state) {
    while ((occupied_ & kDueBits) != 0) {
        const unsigned unit = std::countr_zero(occupied_);
        remove(0, unit, now + (task(0, unit).op.two_cycles ? 2 : 1));
    }
    if (issued || !waits_for_instructions(state)) {
        occupied_ >>= kScheduledUnits;
        head_ = (head_ + 1) % kDelays;
    }
}

void MacroSchedule::add(const Task& macro, const VectorContext& vector) {
    const unsigned index = macro.op.vd / 4;
    const uint32_t sequence = macro_configuration(kFirstSequence + index, vector);
    const MacroOptions options(macro_configuration(kMacroOptions, vector));
    for (unsigned unit = 0; unit < kScheduledUnits; ++unit) {
        const SequenceStep step(sequence >> 8 * unit);
        // Even an empty step displaces what was to run at its time, unless its delay is zero.
        if (step.source != SequenceStep::kNothing || step.delay != 0) {
            remove(step.delay, unit, vector.cycle + 1);
        }
        if (step.source == SequenceStep::kNothing) {
            continue;
        }
        const std::optional<uint32_t> word = word_of(step, vector);
        const Substitution how{static_cast<uint8_t>(register_of(macro.op, macro.address)), step.to_macro_register,
                               step.keep_vc};
        const bool is_vector =
            word && instruction_info(*word).unit == Unit::Vector && has_instruction(macro.issue.arch, *word);
        const Operation* op = is_vector ? &operations_.scheduled(*word, how) : nullptr;
        const bool fits = op != nullptr && op->unit == static_cast<SubUnit>(unit);
        const bool stores = static_cast<SubUnit>(unit) == SubUnit::Store;
        if (!word || (stores && !fits)) {
            vector.report(Rule::UndefinedVectorMode);
            continue;
        }

        Task& added = task(step.delay, unit);
        added = {fits ? *op : operations_.scheduled(op::Sfpnop{}.encode(), how), macro.issue, macro.address};
        occupied_ |= 1U << (step.delay * kScheduledUnits + unit);
        tile_.busy.vector.begin(macro.issue.thread);
        if (stores) {
            added.op.mode = (options.stores_like_load >> index & 1) != 0 ? macro.op.mode : options.store_format;
            const DstGroup group = vector.dst_group(stores_wide(vector.format_of(added.op)));
            define_rows(group, vector);
            added.dst_half = DstHalves::half_of(group.first_row);
            const bool counts_instructions = (options.count_instructions >> unit & 1) != 0;
            const Cycle due = counts_instructions ? kNever : vector.cycle + 1 + step.delay;
            Cycle& last = tile_.dst_halves.last_scheduled_store[added.dst_half];
            last = tile_.dst_halves.scheduled_stores[added.dst_half]++ == 0 ? due : std::max(last, due);
        }
    }
}

}  // namespace tilesim::sfpu
