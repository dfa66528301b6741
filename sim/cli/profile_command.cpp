#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <deque>

#include "sim/analysis/profile/profile_files.h"
#include "sim/analysis/profile/profiler.h"
#include "sim/cli/job_command.h"
#include "sim/cli/profile_text.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"

namespace tilesim {

namespace {

Syntax profile_syntax() {
    return {"tilesim profile JOB [--out DIR] [--set PATH=VALUE]... [--top N | --all]",
            "Runs the job, and says where its cycles went: the bottleneck, each unit's load, each thread's and core's "
            "stalls, and the dearest API calls and source lines. It also writes profile.json and "
            "profile_log_device.csv.",
            with_job_options({{"top", "N", "Show this many cores, API calls, source lines and zones"},
                              {"all", nullptr, "Show them all, and every stall reason"},
                              {"core", "CORE", "Of several cores, give this one's detail; the default is the slowest"},
                              {"csv-without-trace-ids", nullptr, "Write the 13 columns that tt-metal 0.59 reads"}}),
            1, 1};
}

ProfileView view_of(const CommandLine& line) {
    if (line.has("all") && line.has("top")) {
        throw InputError("give either --top or --all");
    }
    ProfileView view;
    if (line.has("all")) {
        view = {SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX};
    } else if (line.has("top")) {
        const std::string text = line.all("top").front();
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), view.calls);
        if (error != std::errc() || end != text.data() + text.size()) {
            throw InputError("--top: expected a number of rows, found " + in_quotes(text));
        }
        view.lines = view.workers = view.calls;
    }
    return view;
}

}  // namespace

ExitCode profile_command(const Arguments& arguments) {
    const std::optional<CommandLine> line = parse_command_line(profile_syntax(), arguments);
    if (!line) {
        return ExitCode::Passed;
    }
    ProfileView view = view_of(*line);
    const JobCommand command(*line);
    const Job& job = command.job();
    view.chosen = command.chosen_worker(*line);
    const std::vector<Coordinate> workers = job.workers();
    std::deque<Profiler> profilers;
    RunOptions options;
    for (const Coordinate worker : workers) {
        profilers.emplace_back(worker, *job.chip).attach_to(options, workers.size() > 1);
    }
    std::vector<LaunchProfile> launches;
    const auto json = [&](const RunResult& result) {
        std::vector<Profile> profiles;
        for (const Profiler& profiler : profilers) {
            std::ranges::copy(profiler.profiles(), std::back_inserter(profiles));
        }
        launches = launches_of(std::move(profiles), *job.chip);
        return profile_json(launches, view.chosen, result, job.file);
    };
    const auto csv = [&](const RunResult& result) {
        return device_log(launches, result.zones, *job.chip, !line->has("csv-without-trace-ids"));
    };
    const RunResult result = command.run(options, {{kProfileFileName, json}, {kDeviceLogFileName, csv}});
    for (const LaunchProfile& launch : launches) {
        fmt::print("{}", profile_text(launch, result, *job.chip, view));
    }
    return command.conclude(result);
}

}  // namespace tilesim
