#pragma once

#include "sim/analysis/history/history.h"
#include "sim/run/run.h"

namespace tilesim::why {

// A cell that for many cycles was only added to.
struct Accumulation {
    Cell cell;
    CycleSpan span;
    uint64_t steps = 0;
};

// Runs a job once in full, and then again for each span of cycles whose steps are wanted.
class Replays {
public:
    // It changes the job's limit on cycles, so that a replay stops with its span.
    Replays(Job& job, const PreparedJob& prepared, bool is_thorough);

    const RunResult& result() const { return result_; }
    const History& history() const { return history_; }
    const PreparedJob& prepared() const { return prepared_; }
    size_t kernel_at(Cycle cycle) const;
    Cycle end_of_kernel(size_t kernel) const { return kernel_ends_[kernel]; }

    // When the packer or the NoC last wrote a byte before this cycle, recorded or not.
    std::optional<Cycle> last_transfer(Cell cell, Cycle before) const;
    const Accumulation* accumulation(Cell cell, CycleSpan over) const;

    // Records the cycles up to `last`. With `sum`, it may skip the accumulations into that cell. False once the time
    // for replays is spent.
    bool record_up_to(Cycle last, std::optional<Cell> sum);

private:
    class Survey;
    struct Transfer {
        Cycle cycle;
        uint64_t first;
        uint32_t bytes;
    };

    void replay(Observer& observer, Cycle until);
    void record(CycleSpan span);

    Job& job_;
    const PreparedJob& prepared_;
    RunResult result_;
    History history_;
    std::vector<Cycle> kernel_ends_;
    std::unordered_map<uint64_t, std::vector<Transfer>> transfers_;  // by page
    std::vector<Cycle> wakes_{0};                                    // cycles in which a Recorder can wake
    std::vector<Accumulation> accumulations_;
    Cycle cycles_left_ = 0;
    unsigned spans_left_;
};

}  // namespace tilesim::why
