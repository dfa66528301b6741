#include <spdlog/spdlog.h>
#include <unistd.h>

#include "sim/cli/options.h"
#include "sim/cli/summary.h"
#include "sim/cli/text.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/run/output_folder.h"
#include "sim/toolchain/subprocess.h"

namespace tilesim {

namespace {

Syntax syntax() {
    return {"tilesim run JOB [--out DIR] [--set PATH=VALUE]... [--trace vcd,json] [--peer LIB.so]",
            "Compiles the job's kernel, runs it, and compares its outputs with what the job expects.",
            {{"out", "DIR", "The folder for outputs, report.json and traces; the default is out"},
             {"set", "PATH=VALUE", "Override one job value, such as compute.defines.POOL=SUM", true},
             {"trace", "FORMATS", "Write trace.vcd (vcd), trace.jsonl (json) or both", true},
             {"trace-cycles", "FIRST:LAST", "Trace only these cycles; either end may be left out"},
             {"trace-units", "UNITS", "Trace only these units, such as math,pack", true},
             {"watch", "ROWS", "Show these rows in the VCD, such as dst:0-15,srcb:16", true},
             {"peer", "LIB.so", "Run on another simulator, through the libttsim interface"},
             {"peer-timeout", "SECONDS", "Stop the peer after this long; the default is 60 and more for large jobs"},
             {"quiet", nullptr, "Log no progress"},
             {"verbose", nullptr, "Log compiler commands and cache decisions"}},
            1,
            1};
}

// The trace options are short for the job's `trace` keys.
Arguments overrides_of(const CommandLine& line) {
    Arguments overrides = line.all("set");
    for (const auto& [option, key] :
         {std::pair{"trace", "formats"}, {"trace-cycles", "cycles"}, {"trace-units", "units"}, {"watch", "watch"}}) {
        if (line.has(option)) {
            overrides.push_back(fmt::format("trace.{}={}", key, fmt::join(line.all(option), ",")));
        }
    }
    return overrides;
}

double read_seconds(const std::string& text) {
    char* end = nullptr;
    const double seconds = std::strtod(text.c_str(), &end);
    if (*end != '\0' || !(seconds > 0 && seconds < 1e9)) {
        throw InputError("--peer-timeout: expected a number of seconds, found " + in_quotes(text));
    }
    return seconds;
}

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

Job read_job_for(const CommandLine& line, const std::filesystem::path& folder) {
    try {
        return read_job(line.operands.front(), overrides_of(line));
    } catch (...) {
        remove_report(folder);
        throw;
    }
}

}  // namespace

ExitCode run_command(const Arguments& arguments) {
    const std::optional<CommandLine> line = parse_command_line(syntax(), arguments);
    if (!line) {
        return ExitCode::Passed;
    }
    spdlog::set_level(line->has("verbose") ? spdlog::level::debug
                      : line->has("quiet") ? spdlog::level::warn
                                           : spdlog::level::info);
    const std::filesystem::path folder = line->has("out") ? line->all("out").front() : "out";
    RunOptions options{.on_progress = progress_log(line->has("peer")), .on_print = print_line};
    if (line->has("peer")) {
        options.peer = line->all("peer").front();
    }
    if (line->has("peer-timeout")) {
        options.peer_seconds = read_seconds(line->all("peer-timeout").front());
    }
    const Job job = read_job_for(*line, folder);
    if (!job.trace.any() && (line->has("trace-cycles") || line->has("trace-units") || line->has("watch"))) {
        spdlog::warn("no trace is written; add --trace vcd,json");
    }
    const RunResult result = run_into_folder(job, options, folder);
    fmt::print("{}", summary(result, folder, isatty(STDOUT_FILENO) != 0 && environment("NO_COLOR").empty()));
    return result.status == RunResult::Status::Pass ? ExitCode::Passed : ExitCode::KernelFault;
}

}  // namespace tilesim
