#include "sim/cli/job_command.h"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "sim/cli/summary.h"
#include "sim/cli/text.h"
#include "sim/toolchain/subprocess.h"

namespace tilesim {

namespace {

ProgressCallback progress_log(bool on_peer) {
    return [on_peer, next = 2.0](uint64_t clocks, double seconds) mutable {
        if (seconds >= next) {
            spdlog::info("{:.0f} s: {} so far", seconds, counted(clocks, on_peer ? "peer clock" : "cycle"));
            next = seconds + (seconds < 20 ? 2 : 10);
        }
    };
}

void print_line(const PrintedLine& line) {
    fmt::print("{} {}:{}: {}\n", line.core, printable(std::filesystem::path(line.source.file).filename()),
               line.source.line, printable(line.text));
}

}  // namespace

std::vector<Option> with_job_options(const std::vector<Option>& own) {
    std::vector<Option> options{
        {"out", "DIR", "The folder for outputs, report.json and other files; the default is out"},
        {"set", "PATH=VALUE", "Override one job value, such as compute.defines.POOL=SUM", true},
        {"quiet", nullptr, "Log no progress"},
        {"verbose", nullptr, "Log compiler commands and cache decisions"}};
    options.insert(options.begin() + 2, own.begin(), own.end());
    return options;
}

void choose_log_level(const CommandLine& line) {
    spdlog::set_level(line.has("verbose") ? spdlog::level::debug
                      : line.has("quiet") ? spdlog::level::warn
                                          : spdlog::level::info);
}

JobCommand::JobCommand(const CommandLine& line, const Arguments& overrides)
    : folder_(line.has("out") ? line.all("out").front() : "out") {
    choose_log_level(line);
    Arguments all_overrides = line.all("set");
    all_overrides.insert(all_overrides.end(), overrides.begin(), overrides.end());
    try {
        job_ = read_job(line.operands.front(), all_overrides);
    } catch (...) {
        remove_report(folder_);
        throw;
    }
}

RunResult JobCommand::run(RunOptions options, const std::vector<Attachment>& attachments) const {
    options.on_progress = progress_log(options.peer.has_value());
    options.on_print = print_line;
    return run_into_folder(job_, std::move(options), folder_, attachments);
}

ExitCode JobCommand::conclude(const RunResult& result) const {
    fmt::print("{}", summary(result, folder_, isatty(STDOUT_FILENO) != 0 && environment("NO_COLOR").empty()));
    return result.status == RunResult::Status::Pass ? ExitCode::Passed : ExitCode::KernelFault;
}

}  // namespace tilesim
