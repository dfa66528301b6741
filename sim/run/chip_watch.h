#pragma once

#include <memory>
#include <span>

#include "sim/run/result.h"
#include "sim/run/stage.h"

namespace tilesim {

class Chip;

// The findings, state checks and hang reports of a chip's workers. It must outlive the chip's last run.
class ChipWatch {
public:
    // Only Checks::All needs a job.
    ChipWatch(Chip& chip, const ChipSpec& spec, Checks level, const Job* job = nullptr);
    ~ChipWatch();

    // Attaches to a live worker. begin() does so for those that it meets for the first time.
    void include(Coordinate worker);

    // The stages must last until the next call.
    void begin(std::span<const Stage> stages);
    // Checks what a launch that has finished leaves behind.
    void end();

    // For a chip that is still running: whether the cores that are awake provably stay in their loops. It looks only
    // now and then, so it is cheap to call after every slice.
    bool is_stuck();

    // Fills in the result's hang_message, hang_advice, hang_chain and waits.
    void describe_hang(Device::Progress end, RunResult& result);
    // Those waits, for a chip that may go on.
    std::vector<ReportedWait> waits_now();

    // Those of this launch's workers since the last call, in the order in which they first occurred. One that several
    // workers have at the same instruction is one entry.
    std::vector<ReportedFinding> take_findings();

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace tilesim
