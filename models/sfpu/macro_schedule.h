#pragma once

#include "models/sfpu/vector_context.h"

namespace tilesim::sfpu {

// An instruction with what it keeps from its issue, or from that of the SFPLOADMACRO behind it.
struct Task {
    Operation op;
    Issue issue;
    unsigned address = 0;
    unsigned dst_half = 0;  // of a scheduled store
};

// The instructions that SFPLOADMACRO has scheduled: at most one for each sub-unit and delay.
class MacroSchedule {
public:
    MacroSchedule(TensixState& tile, OperationCache& operations) : tile_(tile), operations_(operations) {}

    bool empty() const { return occupied_ == 0; }

    // What the sub-unit runs in this cycle, or null.
    const Task* due(unsigned unit) const { return (occupied_ >> unit & 1) != 0 ? &tasks_[head_][unit] : nullptr; }

    // Drops what was due, and counts the rest down unless it waits for an instruction that did not come.
    void end_cycle(Cycle now, bool issued, const VectorState& state);
    bool has_work_without_issue(const VectorState& state) const;

    // The register that a macro loads. Its highest bit comes from the Dst address.
    static unsigned register_of(const Operation& macro, unsigned address) { return address % 2 * 4 + macro.vd % 4; }

    // Schedules the macro's sequence. Call it after end_cycle().
    void add(const Task& macro, const VectorContext& vector);

private:
    static constexpr unsigned kDelays = 8;
    static constexpr uint32_t kDueBits = (1U << kScheduledUnits) - 1;

    Task& task(unsigned delay, unsigned unit) { return tasks_[(head_ + delay) % kDelays][unit]; }
    bool waits_for_instructions(const VectorState& state) const;
    void remove(unsigned delay, unsigned unit, Cycle end);

    TensixState& tile_;
    OperationCache& operations_;
    uint32_t occupied_ = 0;  // a bit for each sub-unit, for each delay in turn
    unsigned head_ = 0;
    std::array<std::array<Task, kScheduledUnits>, kDelays> tasks_{};
};

}  // namespace tilesim::sfpu
