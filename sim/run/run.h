#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "sim/job/job.h"
#include "sim/run/launch.h"
#include "sim/run/result.h"

namespace tilesim {

class Chip;
class Observer;

// One launch: a kernel of the job, or its ELF files.
struct Stage {
    std::string name;  // empty unless the job has `kernels`
    Programs programs;
    SourceMap sources;
    LaunchPlan plan;
};

// A job with its programs compiled or loaded and its memory laid out. It can run any number of times.
class PreparedJob {
public:
    // Throws InputError. The job must outlive this object.
    explicit PreparedJob(const Job& job, const Toolchain& toolchain = Toolchain::from_environment());

    const Job& job() const { return job_; }
    const std::vector<Stage>& stages() const { return stages_; }

private:
    const Job& job_;
    std::vector<Stage> stages_;
};

// The lines that a hang report would have now.
using WaitLister = std::function<std::vector<ReportedWait>()>;

struct RunOptions {
    std::optional<std::filesystem::path> peer;  // a libttsim library to run on, in place of our chip
    std::optional<double> peer_seconds;         // the default grows with the job
    bool explains_failure = false;              // by a second run with every check, if the job leaves that open
    std::vector<Observer*> observers;
    ProgressCallback on_progress;
    std::function<void(const PrintedLine&)> on_print;
    std::function<void(const Stage&)> on_stage;              // before each launch
    std::function<void(Cycle, bool finished)> on_stage_end;  // after each launch on our chip
    // For a debugger. The chip lasts until run() returns, and can still be read when the job is cut short.
    std::function<void(Chip&, WaitLister)> on_chip;
    std::function<void(const std::string& cause)> on_cut_short;
};

// Writes no file. Throws Unmodelled or PeerRefusal when the simulator cannot run the kernel.
RunResult run(const PreparedJob& prepared, const RunOptions& options = {});

}  // namespace tilesim
