#pragma once

#include <memory>
#include <string>

#include "sim/device/buffer_tables.h"
#include "sim/device/launch_record.h"
#include "sim/device/loaded_code.h"
#include "sim/device/run_folder.h"
#include "sim/device/run_log.h"
#include "sim/device/settings.h"
#include "sim/device/timeline.h"
#include "sim/run/chip_watch.h"

namespace tilesim {

class Unmodelled;

// Gives each launch its report, traces and capture, and the run its summary.
class LaunchReporter final : public LaunchListener {
public:
    // Throws InputError if the chosen folder cannot be made.
    LaunchReporter(Chip& chip, const CardSettings& settings, LoadedCode& code, BufferTables& tables);
    ~LaunchReporter() override;

    void begin(const LaunchRecord& launch, size_t first_new) override;
    bool is_stuck() override { return watch_.is_stuck(); }
    // Throws CardError if the host program must end.
    void end(const LaunchRecord& launch, LaunchRecord::End how) override;

    // Call it between slices: one long launch could otherwise fill the disk with its traces.
    void limit_traces();

    // Says where the simulator failed. The launch's report will say the same.
    std::string note_failure(const Unmodelled& error);
    void finish();

private:
    struct Current;

    void open_files();
    bool has_room();
    void start_recording(const LaunchRecord& launch, size_t first_new);
    RunResult result_of(const LaunchRecord& launch, LaunchRecord::End how);
    void write_files(const LaunchRecord& launch, LaunchRecord::End how, RunResult& result);
    void announce(LaunchRecord::End how, RunResult result, const std::vector<ReportedFinding>& fresh);

    Chip& chip_;
    const CardSettings& settings_;
    LoadedCode& code_;
    BufferTables& tables_;
    ChipWatch watch_;
    std::optional<RunFolder> folder_;
    std::optional<RunLog> log_;
    std::optional<Timeline> timeline_;
    uint64_t launches_ = 0;
    uint64_t reports_past_limit_ = 0;
    bool has_traced_ = false;
    bool has_captured_ = false;
    std::unique_ptr<Current> current_;
};

}  // namespace tilesim
