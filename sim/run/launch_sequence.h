// What a run on our chip and one on a peer have in common.
#pragma once

#include "sim/run/run.h"

namespace tilesim {

class Unmodelled;

// Launches each part of a job, until one does not finish. A kind of device adds what only it can tell.
class LaunchSequence {
public:
    LaunchSequence(const PreparedJob& prepared, const RunOptions& options) : prepared_(prepared), options_(options) {}
    virtual ~LaunchSequence() = default;

protected:
    RunResult run_on(Device& device, Limits limits);

    virtual void begin(const ChipLaunch& /*launch*/) {}
    virtual Coordinate failed_worker() const { return {}; }  // that met something which is not modelled
    virtual void conclude(const ChipLaunch& launch, Device::Progress end, RunResult& result) = 0;

    const PreparedJob& prepared() const { return prepared_; }
    const RunOptions& options() const { return options_; }

private:
    Ending serve_launch(const ChipLaunch& part, Device& device, Limits limits, RunResult& result) const;
    void deliver(std::vector<PrintedLine> lines, RunResult& result) const;
    [[noreturn]] void stop_at(const Unmodelled& error, const ChipLaunch& launch) const;

    const PreparedJob& prepared_;
    const RunOptions& options_;
};

uint64_t tiles_moved(const PreparedJob& prepared);
uint64_t cycle_limit(const PreparedJob& prepared);

RunResult run_on_chip(const PreparedJob& prepared, const RunOptions& options, Checks level, uint64_t limit);
RunResult run_on_peer(const PreparedJob& prepared, const RunOptions& options, const std::filesystem::path& library);

// The checks that the job's first run has.
Checks level_of(const Job& job);

}  // namespace tilesim
