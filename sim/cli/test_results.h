#pragma once

#include <chrono>
#include <filesystem>

#include "sim/cli/options.h"
#include "sim/regress/record.h"

namespace tilesim {

// The command's own options, and then --out, --json, --junit, --quiet and --verbose.
std::vector<Option> with_result_options(std::vector<Option> own);

// What `tilesim test` and `tilesim merge` share: where results go, and what they print.
class TestResults {
public:
    // Removes an earlier run's result files, which must not pass for this one's. Throws InputError.
    TestResults(const CommandLine& line, const std::string& summary_name);

    void create_folders() const;
    void show(const Record& record);
    void show_progress(const Totals& so_far, uint64_t cases);
    ExitCode conclude(const Totals& totals);

    std::filesystem::path folder;
    std::filesystem::path summary;
    std::optional<std::filesystem::path> junit;

private:
    double seconds() const;
    void clear_progress();

    const CommandLine& line_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    double last_progress_ = 0;
    bool is_progress_showing_ = false;
    uint64_t failures_shown_ = 0;
};

}  // namespace tilesim
