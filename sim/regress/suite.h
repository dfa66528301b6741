#pragma once

#include "sim/regress/case_runner.h"
#include "sim/regress/summary_file.h"

namespace tilesim {

struct SuiteOptions {
    size_t workers = 1;
    double seconds_each = 300;
    std::filesystem::path folder;  // failures' files go below it
    std::filesystem::path summary;
    std::optional<std::filesystem::path> junit;
    std::vector<std::string> trace_formats;
    uint64_t failures_traced = 20;
    bool updates_baselines = false;
    double cycle_tolerance = 0;  // a fraction
    Describe describe;
    std::function<std::string(const Case&)> replay;
    std::function<void(const Record&, const Totals&)> on_record;  // in the selection's order
};

// Runs every case in a pool of processes, and writes the result files. A signal such as Ctrl-C's ends the process as
// usual, once the workers and unfinished files are gone. Throws InputError if a file cannot be written.
Totals run_suite(const Selection& selection, const SuiteOptions& options);

}  // namespace tilesim
