#include <spdlog/spdlog.h>

#include "sim/cli/gdb_run.h"
#include "sim/cli/job_command.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"

namespace tilesim {

namespace {

Syntax syntax() {
    return {
        "tilesim run JOB [--out DIR] [--set PATH=VALUE]... [--trace FORMATS] [--gdb PORT] [--peer LIB.so]",
        "Compiles the job's kernel, runs it, and compares its outputs with what the job expects.",
        with_job_options(
            {{"trace", "FORMATS", "Write these traces: vcd, json, perfetto, html", true},
             {"trace-cycles", "FIRST:LAST", "Trace only these cycles; either end may be left out"},
             {"trace-units", "UNITS", "Trace only these units, such as math,pack", true},
             {"trace-cores", "CORES", "Of several cores, trace these in full, such as 0,0 or 1-2:4-2 or all", true},
             {"watch", "ROWS", "Show these rows in the VCD and the page, such as dst:0-15,srcb:16", true},
             {"checks", "LEVEL", "State checks: all, quick, none, or auto for all after a failure"},
             {"gdb", "PORT", "Wait for GDB on this port of 127.0.0.1; 0 picks a free one"},
             {"core", "CORE", "The core that GDB sees, such as 0,0 or 1-2; the default is the first"},
             {"peer", "LIB.so", "Run on another simulator, through the libttsim interface"},
             {"peer-timeout", "SECONDS", "Stop the peer after this long; the default is 60 and more for large jobs"}}),
        1, 1};
}

// The trace options are short for the job's `trace` keys.
Arguments trace_overrides(const CommandLine& line) {
    Arguments overrides;
    for (const auto& [option, key] :
         {std::pair{"trace", "formats"}, {"trace-cycles", "cycles"}, {"trace-units", "units"}, {"watch", "watch"}}) {
        if (line.has(option)) {
            overrides.push_back(fmt::format("trace.{}={}", key, fmt::join(line.all(option), ",")));
        }
    }
    if (line.has("trace-cores")) {
        overrides.push_back(fmt::format("trace.cores={}", fmt::join(line.all("trace-cores"), ";")));
    }
    return overrides;
}

}  // namespace

ExitCode run_command(const Arguments& arguments) {
    const std::optional<CommandLine> line = parse_command_line(syntax(), arguments);
    if (!line) {
        return ExitCode::Passed;
    }
    RunOptions options{.explains_failure = true, .keeps_outputs = false};
    if (line->has("peer")) {
        options.peer = line->all("peer").front();
    }
    if (line->has("peer-timeout")) {
        options.peer_seconds = line->real("peer-timeout", 0, 1e-6, "seconds");
    }
    Arguments overrides = trace_overrides(*line);
    if (line->has("checks")) {
        overrides.push_back("checks=" + line->all("checks").front());
    }
    const JobCommand command(*line, overrides);
    if (!command.job().trace.any() &&
        (line->has("trace-cycles") || line->has("trace-units") || line->has("trace-cores") || line->has("watch"))) {
        spdlog::warn("no trace is written; add --trace vcd,json");
    }
    if (line->has("gdb")) {
        return run_under_gdb(command, options, command.chosen_worker(*line).value_or(command.job().workers().front()),
                             line->all("gdb").front());
    }
    if (line->has("core")) {
        throw InputError("--core goes with --gdb; --trace-cores chooses the cores to trace");
    }
    return command.conclude(command.run(options));
}

}  // namespace tilesim
