#include <fmt/format.h>

#include "sim/analysis/races/chip_races.h"
#include "sim/analysis/races/races_json.h"
#include "sim/cli/job_command.h"
#include "sim/job/files.h"
#include "sim/job/node.h"
#include "sim/run/text.h"

namespace tilesim {

namespace {

using namespace races;

constexpr size_t kRacesShown = 10;

Syntax races_syntax() {
    return {
        "tilesim races JOB [--out DIR] [--set PATH=VALUE]... [--seed N] [--runs N] [--seconds N]",
        "Runs the job, and lists the accesses to configuration, debug bits, Src, Dst and semaphores that nothing "
        "orders. It then runs it again with delays, and prints the smallest that changes the result. It also writes "
        "races.json. The exit code is 1 if it finds either, or if the job fails.",
        with_job_options({{"seed", "N", "Chooses the random delays; the default is 1"},
                          {"core", "CORE", "Watch and delay only this one of several cores"},
                          {"runs", "N", "Make at most this many delayed runs; the default is 400, and 0 makes none"},
                          {"seconds", "N", "Start no delayed run after this long; the default is 20"}}),
        1, 1};
}

SweepOptions sweep_options(const CommandLine& line) {
    SweepOptions options;
    for (const auto& [name, value] :
         {std::pair{"seed", &options.seed}, {"runs", &options.runs}, {"seconds", &options.seconds}}) {
        *value = line.whole(name, *value, 0, UINT32_MAX);
    }
    return options;
}

Arguments replay_command(const CommandLine& line, const Job& job, const Delay& delay) {
    const std::string& file = line.operands.front();
    Arguments words{"tilesim", "run", file.starts_with('-') ? "./" + file : file};
    for (const std::string& label : line.all("case")) {
        words.insert(words.end(), {"--case", label});
    }
    for (const std::string& assignment : line.all("set")) {
        words.insert(words.end(), {"--set", assignment});
    }
    std::string delays;
    for (const Delay& own : job.delays) {
        delays += own.json() + ",";
    }
    words.insert(words.end(), {"--set", fmt::format("delays=[{}{}]", delays, delay.json())});
    return words;
}

std::string place_text(const SourceLocation& source, uint32_t pc) {
    if (source.file.empty()) {
        return fmt::format("pc {:#x}", pc);
    }
    const std::string& within = source.api_call.empty() ? source.function : source.api_call;
    return printable(
        fmt::format("{}:{}{}{}", display_path(source.file), source.line, within.empty() ? "" : ", in ", within));
}

void print_race(const Race& race, size_t number, bool names_workers) {
    fmt::print("race {}: {}{}{}{}\n", number, race.subject, names_workers ? ", on " + cores_text(race.workers) : "",
               race.kernel.empty() ? "" : ", in " + printable(race.kernel),
               race.count > 1 ? fmt::format(" ({})", counted(race.count, "time")) : "");
    for (const RacingAccess* access : {&race.first, &race.second}) {
        fmt::print(
            "  cycle {}: {} {} it with {}\n    at {}\n", with_commas(access->step.cycle), access->who, access->action,
            access->instruction.substr(0, access->step.lane.is_on_core() ? SIZE_MAX : access->instruction.find(' ')),
            place_text(access->source, access->step.origin.pc));
    }
    fmt::print("{}\n", wrapped("  To order them: ", race.advice));
}

void print_sweep(const SweepResult& swept, const SweepOptions& options, const Arguments& replay) {
    const std::string runs = fmt::format("{} with seed {}{}", counted(swept.runs, "delayed run"), options.seed,
                                         swept.ran_out_of_time ? ", cut short by --seconds" : "");
    if (!swept.smallest) {
        fmt::print("No delay changed the result in {}.\n", runs);
        return;
    }
    const Delay& delay = swept.smallest->delay;
    const std::string_view core = name_of(static_cast<Core>(delay.who));
    const std::string who = delay.kind == Delay::Kind::Thread  ? fmt::format("the {} thread", thread_name(delay.who))
                            : delay.kind == Delay::Kind::Store ? fmt::format("{}'s store", core)
                                                               : std::string(core);
    Arguments quoted;
    std::ranges::transform(replay, std::back_inserter(quoted), shell_word);
    fmt::print("The smallest delay that changed the result in {}:\n  {} for {} at {}: {}\n  {}\n", runs,
               counted(delay.cycles, "cycle"), who + (delay.worker ? " on core " + place_name(*delay.worker) : ""),
               place_text(swept.smallest->source, delay.pc.value_or(0)), printable(swept.smallest->change),
               printable(fmt::format("{}", fmt::join(quoted, " "))));
}

}  // namespace

ExitCode races_command(const Arguments& arguments) {
    const std::optional<CommandLine> line = parse_command_line(races_syntax(), arguments);
    if (!line) {
        return ExitCode::Passed;
    }
    const SweepOptions limits = sweep_options(*line);
    const JobCommand command(*line);
    const std::optional<Coordinate> chosen = command.chosen_worker(*line);
    RunOptions options;
    ChipRaces finder(command.job(), chosen ? std::vector{*chosen} : command.job().workers(), options);
    SweepResult swept;
    Arguments replay;
    const auto sweep_into_json = [&](const RunResult& result) {
        const std::vector<Race> found = finder.races();
        for (size_t index = 0; index < std::min(found.size(), kRacesShown); ++index) {
            print_race(found[index], index + 1, result.names_workers);
        }
        fmt::print("{}{}.\n", found.empty() ? "No races" : counted(found.size(), "race"),
                   found.size() > kRacesShown ? fmt::format("; {} has them all", kRacesFileName) : "");
        std::fflush(stdout);
        swept = sweep(command.job(), result, found, finder.places(), limits);
        if (swept.smallest) {
            replay = replay_command(*line, command.job(), swept.smallest->delay);
        }
        return races_json(found, limits, swept, replay, result);
    };
    const RunResult result = command.run(options, {{kRacesFileName, sweep_into_json}});
    if (limits.runs != 0) {
        print_sweep(swept, limits, replay);
    }
    fmt::print("\nThe job as it stands:\n");
    const ExitCode code = command.conclude(result);
    return finder.races().empty() && !swept.smallest ? code : ExitCode::KernelFault;
}

}  // namespace tilesim
