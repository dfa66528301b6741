#pragma once

#include "models/events/events.h"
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
    const History& history(Coordinate worker) const { return tracks_.at(worker).history; }
    const PreparedJob& prepared() const { return prepared_; }
    // What the worker ran in this cycle, or last before it.
    const Stage& stage_at(Coordinate worker, Cycle cycle) const;
    Cycle end_of_launch(size_t launch) const { return launch_ends_[launch]; }

    // When the worker's packer or the NoC last wrote a byte before this cycle, recorded or not.
    std::optional<Cycle> last_transfer(Coordinate worker, Cell cell, Cycle before) const;
    const Accumulation* accumulation(Coordinate worker, Cell cell, CycleSpan over) const;

    // Where the history of a remote cell goes on: on which worker, under which name there, and back from which cycle.
    struct Source {
        Coordinate worker;
        Space space;
        uint16_t bank;
        Cycle cycle;
    };
    // Nothing if no worker has written it.
    std::optional<Source> source_of(Cell remote, const Step& reader) const;

    // The write of another worker that this step lands, if it is such a step.
    const NocArrived* arrival_of(const Step& step) const;

    // Records a worker's cycles up to `last`. With `sum`, it may skip the accumulations into that cell. False once the
    // time for replays is spent.
    bool record_up_to(Coordinate worker, Cycle last, std::optional<Cell> sum);

private:
    class Survey;
    struct Transfer {
        Cycle cycle;
        uint64_t first;
        uint32_t bytes;
    };
    // What is known of one worker.
    struct Track {
        History history;
        std::unordered_map<uint64_t, std::vector<Transfer>> transfers;  // by page
        std::multimap<Cycle, NocArrived> arrivals;
        std::vector<Cycle> wakes{0};  // cycles in which a Recorder can wake
        std::vector<Accumulation> accumulations;
    };

    void replay(Coordinate worker, Observer& observer, Cycle until);
    void record(Coordinate worker, CycleSpan span);

    Job& job_;
    const PreparedJob& prepared_;
    RunResult result_;
    ByWorker<Track> tracks_;
    std::vector<Cycle> launch_ends_;
    Cycle cycles_left_ = 0;
    unsigned spans_left_;
};

}  // namespace tilesim::why
