#pragma once

#include <fstream>
#include <map>
#include <tuple>

#include "sim/device/launch_record.h"
#include "sim/run/result.h"

namespace tilesim {

// The list of a run's launches, and its summary.
class RunLog {
public:
    struct Entry {
        uint64_t number;
        uint64_t start;
        size_t workers;
        std::string status;
        std::vector<std::string> kernels;
    };

    // Without a folder, it keeps only the summary for the terminal.
    explicit RunLog(std::filesystem::path folder);

    // Returns the findings that no earlier launch had.
    std::vector<ReportedFinding> add(const Entry& launch, const RunResult& result);
    // Returns true the first time.
    bool note_missing_files(uint64_t launch) { return !first_without_files_ && (first_without_files_ = launch); }

    // Writes summary.json, and returns the few lines for the terminal. Throws InputError.
    std::string finish(std::string_view chip);

private:
    struct Tally {
        uint64_t launches = 0;
        uint64_t cycles = 0;
        uint64_t first_launch = 0;
        uint64_t last_launch = 0;
    };
    // The severity, the rule, the kernel, and the source line or else the thread.
    using FindingKey = std::tuple<std::string, std::string, std::string, std::string>;

    std::filesystem::path folder_;
    std::ofstream list_;
    Tally all_;
    uint64_t failures_ = 0;
    double seconds_ = 0;
    std::map<std::string, Tally> kernels_;
    std::map<FindingKey, Tally> findings_;
    std::optional<uint64_t> first_without_files_;
};

// A job's report, with a launch's own facts added. `failure` is that of the simulator, if any.
std::string launch_report_text(const RunResult& result, std::string_view chip, uint64_t number,
                               const LaunchRecord& launch, const std::vector<std::string>& kernels,
                               const std::string& failure);

}  // namespace tilesim
