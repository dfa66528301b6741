#include <fmt/format.h>
#include <sched.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "sim/cli/test_results.h"
#include "sim/job/files.h"
#include "sim/job/node.h"
#include "sim/job/trace_options.h"
#include "sim/regress/suite.h"
#include "sim/run/summary.h"
#include "sim/run/text.h"

namespace tilesim {

namespace {

constexpr uint64_t kMostWorkers = 512;
constexpr uint64_t kMostShards = 1'000'000;

Syntax test_syntax() {
    return {"tilesim test DIR... [--junit FILE] [--jobs N] [--shard K/N]",
            "Runs every case of every *job.json below the folders. A job file may stand in place of a folder.",
            with_result_options(
                {{"jobs", "N", "Run this many cases at once; the default is one for each processor"},
                 {"shard", "K/N", "Run part K of N, counting from 1; tilesim merge joins the summaries"},
                 {"filter", "TEXT", "Run only cases whose names hold this; * and ? are wildcards", true},
                 {"exclude", "TEXT", "Leave out cases whose names hold this", true},
                 {"list", nullptr, "Print the cases' names, and run nothing"},
                 {"set", "PATH=VALUE", "Override one value in every case", true},
                 {"timeout", "SECONDS", "Stop a case after this long, compiling included; the default is 300"},
                 {"update-baselines", nullptr, "Record the output bits and cycles of the cases that pass"},
                 {"cycle-tolerance", "PERCENT", "Let cycles differ from the baseline by this much; the default is 0"},
                 {"trace", "FORMATS", "The traces to keep of a failure; the default is vcd,json", true},
                 {"keep", "N", "Keep the files of this many failures; the default is 20"}}),
            1, SIZE_MAX};
}

Shard read_shard(const std::string& text) {
    const std::vector<std::string> parts = split(text, '/');
    const Shard shard{parse_unsigned(parts.front()).value_or(0), parse_unsigned(parts.back()).value_or(0)};
    if (parts.size() != 2 || shard.number == 0 || shard.number > shard.count || shard.count > kMostShards) {
        throw InputError("--shard: expected K/N with K from 1 to N, such as 2/8, found " + in_quotes(text));
    }
    return shard;
}

std::vector<std::string> read_trace_formats(const CommandLine& line) {
    std::vector<std::string> formats =
        split(line.has("trace") ? fmt::to_string(fmt::join(line.all("trace"), ",")) : "vcd,json", ',');
    try {
        std::ranges::for_each(formats, [](const std::string& format) { TraceOptions().add_format(format); });
    } catch (const std::invalid_argument& error) {
        throw InputError(fmt::format("--trace: {}", error.what()));
    }
    return formats;
}

uint64_t usable_processors() {
    cpu_set_t usable;
    return sched_getaffinity(0, sizeof usable, &usable) == 0 ? std::min<uint64_t>(CPU_COUNT(&usable), kMostWorkers) : 1;
}

std::string replay_line(const Case& each, const Overrides& overrides) {
    const std::string file = display_path(each.job->path);
    std::string text = "tilesim run " + shell_word(file.starts_with('-') ? "./" + file : file);
    text += each.label.empty() ? "" : " --case " + shell_word(each.label);
    for (const std::string& assignment : overrides) {
        text += " --set " + shell_word(assignment);
    }
    return text;
}

// What `tilesim run` says, but for its last two lines: the verdict and the files.
std::string failure_details(const RunResult& result) {
    std::string text = summary(result, {}, false);
    for (int line = 0; line < 2; ++line) {
        text.erase(text.rfind('\n', text.size() - 2) + 1);
    }
    return text;
}

ExitCode list_cases(const Selection& selection) {
    ExitCode code = ExitCode::Passed;
    selection.for_each([&](const Case& each) {
        fmt::print("{}\n", printable(case_name(each.job->name, each.label)));
        if (!each.fault.empty()) {
            spdlog::error("{}", printable(each.fault));
            code = ExitCode::InputFault;
        }
    });
    return code;
}

}  // namespace

ExitCode test_command(const Arguments& arguments) {
    const std::optional<CommandLine> line = parse_command_line(test_syntax(), arguments);
    if (!line) {
        return ExitCode::Passed;
    }
    spdlog::set_level(spdlog::level::warn);
    if (line->has("update-baselines") && line->has("set")) {
        throw InputError("--update-baselines records the jobs as they are written, so it takes no --set");
    }
    const Request request{{line->operands.begin(), line->operands.end()},
                          line->all("filter"),
                          line->all("exclude"),
                          line->all("set"),
                          line->has("shard") ? read_shard(line->all("shard").front()) : Shard{}};
    SuiteOptions options{.workers = line->whole("jobs", usable_processors(), 1, kMostWorkers),
                         .seconds_each = line->real("timeout", 300, 1e-6, "seconds"),
                         .trace_formats = read_trace_formats(*line),
                         .failures_traced = line->whole("keep", 20, 0, UINT32_MAX),
                         .updates_baselines = line->has("update-baselines"),
                         .cycle_tolerance = line->real("cycle-tolerance", 0, 0, "percent") / 100,
                         .describe = failure_details,
                         .replay = [&](const Case& each) { return replay_line(each, request.overrides); }};
    if (line->has("list")) {
        return list_cases(Selection(request));
    }
    const Shard& shard = request.shard;
    TestResults results(
        *line, line->has("shard") ? fmt::format("shard-{}-of-{}.json", shard.number, shard.count) : "summary.json");
    const Selection selection(request);
    results.create_folders();
    options.folder = results.folder;
    options.summary = results.summary;
    options.junit = results.junit;
    options.on_record = [&](const Record& record, const Totals& so_far) {
        results.show(record);
        results.show_progress(so_far, selection.size());
    };
    return results.conclude(run_suite(selection, options));
}

}  // namespace tilesim
