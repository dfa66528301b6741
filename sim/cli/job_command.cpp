#include "sim/cli/job_command.h"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <cstring>

#include "sim/job/document.h"
#include "sim/job/input_error.h"
#include "sim/job/workers.h"
#include "sim/regress/sweep.h"
#include "sim/run/summary.h"
#include "sim/run/text.h"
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

void print_line(const PrintedLine& line, bool names_worker) {
    fmt::print("{}{} {}:{}: {}\n", names_worker ? place_name(line.worker) + " " : "", line.core,
               printable(std::filesystem::path(line.source.file).filename()), line.source.line, printable(line.text));
}

}  // namespace

std::vector<Option> with_job_options(const std::vector<Option>& own) {
    std::vector<Option> options{
        {"out", "DIR", "The folder for outputs, report.json and other files; the default is out"},
        {"set", "PATH=VALUE", "Override one job value, such as compute.defines.POOL=SUM", true},
        {"case", "AXIS=VALUE,...", "Take this case of the job's sweep; other axes have their first values"},
        {"quiet", nullptr, "Log no progress"},
        {"verbose", nullptr, "Log compiler commands and cache decisions"}};
    options.insert(options.begin() + 3, own.begin(), own.end());
    return options;
}

void choose_log_level(const CommandLine& line) {
    spdlog::set_level(line.has("verbose") ? spdlog::level::debug
                      : line.has("quiet") ? spdlog::level::warn
                                          : spdlog::level::info);
}

Arguments job_overrides(const CommandLine& line) {
    Arguments own = line.all("set");
    if (!line.has("case") && strcasestr(read_job_text(line.operands.front()).c_str(), "sweep") == nullptr) {
        return own;  // a plain job is parsed only once
    }
    const Sweep sweep(line.operands.front(), own);
    Arguments overrides;
    if (line.has("case")) {
        try {
            overrides = sweep.overrides(sweep.find(line.all("case").front()));
        } catch (const InputError& error) {
            throw InputError(fmt::format("{} with --case: {}", line.operands.front(), error.what()));
        }
    } else if (!sweep.is_empty()) {
        spdlog::info("taking the job as written, without its sweep. tilesim test runs every case, and --case {} one",
                     printable(shell_word(sweep.label(0))));
    }
    overrides.insert(overrides.end(), own.begin(), own.end());
    return overrides;
}

JobCommand::JobCommand(const CommandLine& line, const Arguments& overrides)
    : folder_(line.has("out") ? line.all("out").front() : "out") {
    choose_log_level(line);
    try {
        Arguments all_overrides = job_overrides(line);
        all_overrides.insert(all_overrides.end(), overrides.begin(), overrides.end());
        job_ = read_job(line.operands.front(), all_overrides);
    } catch (...) {
        remove_report(folder_);
        throw;
    }
}

std::optional<Coordinate> JobCommand::chosen_worker(const CommandLine& line) const try {
    return line.has("core") ? std::optional(read_worker(line.all("core").front(), job_.workers(), *job_.chip))
                            : std::nullopt;
} catch (const InputError& error) {
    throw InputError(std::string("--core: ") + error.what());
}

RunResult JobCommand::run(RunOptions options, const std::vector<Attachment>& attachments) const {
    options.on_progress = progress_log(options.peer.has_value());
    options.on_print = [several = job_.workers().size() > 1](const PrintedLine& line) { print_line(line, several); };
    return run_into_folder(job_, std::move(options), folder_, attachments);
}

ExitCode JobCommand::conclude(const RunResult& result) const {
    fmt::print("{}", summary(result, folder_, isatty(STDOUT_FILENO) != 0 && environment("NO_COLOR").empty()));
    return result.status == RunResult::Status::Pass ? ExitCode::Passed : ExitCode::KernelFault;
}

}  // namespace tilesim
