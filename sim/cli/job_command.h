#pragma once

#include "sim/cli/options.h"
#include "sim/run/output_folder.h"

namespace tilesim {

// The command's own options, between those of every command that runs a job: --out, --set, --case and so on.
std::vector<Option> with_job_options(const std::vector<Option>& own);

void choose_log_level(const CommandLine& line);

// The overrides of the sweep's case that --case names, and then those of --set. Throws InputError.
Arguments job_overrides(const CommandLine& line);

// What the commands that run a job share. The job file is the first operand.
class JobCommand {
public:
    // Reads the job, with `overrides` after those of --set. Throws InputError.
    explicit JobCommand(const CommandLine& line, const Arguments& overrides = {});

    const Job& job() const { return job_; }
    const std::filesystem::path& folder() const { return folder_; }

    // What --core names. Throws InputError.
    std::optional<Coordinate> chosen_worker(const CommandLine& line) const;

    // Logs progress, shows what the kernel prints, and fills the output folder.
    RunResult run(RunOptions options, const std::vector<Attachment>& attachments = {}) const;

    // Prints the findings and the verdict.
    ExitCode conclude(const RunResult& result) const;

private:
    std::filesystem::path folder_;
    Job job_;
};

}  // namespace tilesim
