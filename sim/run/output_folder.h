#pragma once

#include <filesystem>

#include "sim/run/run.h"

namespace tilesim {

// A further file of a run, such as an analysis writes.
struct Attachment {
    std::string name;
    std::function<std::string(const RunResult&)> text;
};

// Runs a job and writes its outputs, traces and report to `folder`, in place of those of an earlier run.
// A job that would overwrite one of its own inputs is an InputError.
RunResult run_into_folder(const Job& job, RunOptions options, const std::filesystem::path& folder,
                          const std::vector<Attachment>& attachments = {});

// For a job that could not even be read: an earlier run's report must not pass for this one's.
void remove_report(const std::filesystem::path& folder);

}  // namespace tilesim
