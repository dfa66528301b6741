#pragma once

#include "sim/run/stage.h"

namespace tilesim {

// A job with its programs compiled or loaded and its memory laid out. It can run any number of times.
class PreparedJob {
public:
    // Throws InputError. The job must outlive this object.
    explicit PreparedJob(const Job& job, const Toolchain& toolchain = Toolchain::from_environment());

    const Job& job() const { return job_; }
    const std::vector<ChipLaunch>& launches() const { return launches_; }
    const std::vector<Coordinate>& workers() const { return workers_; }

private:
    const Job& job_;
    std::vector<Coordinate> workers_;
    std::vector<ChipLaunch> launches_;
};

}  // namespace tilesim
