#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "sim/run/launch.h"
#include "sim/run/prepared_job.h"
#include "sim/run/result.h"

namespace tilesim {

class Chip;
class Observer;

// The lines that a hang report would have now.
using WaitLister = std::function<std::vector<ReportedWait>()>;

// What follows one of the job's workers through a run on our chip.
struct Follower {
    Coordinate worker;
    std::vector<Observer*> observers;
    // Around each launch that the worker takes part in.
    std::function<void(const Stage&, Cycle)> on_stage;
    std::function<void(Cycle, bool finished)> on_stage_end;
};

struct RunOptions {
    std::optional<std::filesystem::path> peer;  // a libttsim library to run on, in place of our chip
    std::optional<double> peer_seconds;         // the default grows with the job
    bool explains_failure = false;              // by a second run with every check, if the job leaves that open
    bool keeps_outputs = true;                  // in the result, even those that have been written to a folder
    std::vector<Observer*> observers;           // of the job's first worker
    std::vector<Follower> followers;
    OutputTaker take_output;
    ProgressCallback on_progress;
    std::function<void(const PrintedLine&)> on_print;
    std::function<void(Cycle)> on_launch_end;  // on our chip
    // For a debugger. The chip lasts until run() returns, and can still be read when the job is cut short.
    std::function<void(Chip&, WaitLister)> on_chip;
    std::function<void(const std::string& cause)> on_cut_short;
};

// Writes no file. Throws Unmodelled or PeerRefusal when the simulator cannot run the kernel.
RunResult run(const PreparedJob& prepared, const RunOptions& options = {});

}  // namespace tilesim
