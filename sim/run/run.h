#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "sim/job/job.h"
#include "sim/run/launch.h"
#include "sim/run/result.h"

namespace tilesim {

class Observer;

// A job with its programs compiled or loaded and its memory laid out. It can run any number of times.
class PreparedJob {
public:
    // Throws InputError. The job must outlive this object.
    explicit PreparedJob(const Job& job, const Toolchain& toolchain = Toolchain::from_environment());

    const Job& job() const { return job_; }
    const Programs& programs() const { return programs_; }
    const SourceMap& sources() const { return sources_; }
    const LaunchPlan& plan() const { return plan_; }

private:
    const Job& job_;
    Programs programs_;
    SourceMap sources_;
    LaunchPlan plan_;
};

struct RunOptions {
    std::optional<std::filesystem::path> peer;  // a libttsim library to run on, in place of our chip
    std::optional<double> peer_seconds;         // the default grows with the job
    std::vector<Observer*> observers;
    ProgressCallback on_progress;
};

// Writes no file. Throws Unmodelled or PeerRefusal when the simulator cannot run the kernel.
RunResult run(const PreparedJob& prepared, const RunOptions& options = {});

}  // namespace tilesim
