#include "sim/analysis/races/sweep.h"

#include <fmt/core.h>

#include <chrono>
#include <random>
#include <set>

#include "models/events/unmodelled.h"

namespace tilesim::races {
namespace {

constexpr unsigned kRandomDelayBits = 11;
// Beyond the distance between two racing steps, for the queues that absorb a delay.
constexpr Cycle kDirectedMargin = 64;
// A run that takes this much longer than twice the undelayed one counts as hung.
constexpr Cycle kHangMargin = 1'000'000;

std::set<std::string> error_rules(const RunResult& result) {
    std::set<std::string> rules;
    for (const ReportedFinding& finding : result.findings) {
        if (finding.is_error()) {
            rules.insert(finding.rule);
        }
    }
    return rules;
}

std::span<const std::byte> bytes_of(const Output& output) {
    return output.tensor ? std::as_bytes(output.tensor->values()) : std::as_bytes(std::span(output.raw_bytes));
}

// Empty if there is none.
std::string change_between(const RunResult& before, const RunResult& after) {
    if (before.status != after.status) {
        return fmt::format("the status changes from {} to {}", before.status_name(), after.status_name());
    }
    for (size_t i = 0; i < std::min(before.outputs.size(), after.outputs.size()); ++i) {
        if (!std::ranges::equal(bytes_of(before.outputs[i]), bytes_of(after.outputs[i]))) {
            return fmt::format("the output {} changes", before.outputs[i].name);
        }
    }
    return error_rules(before) != error_rules(after) ? "the error findings change" : "";
}

class Sweeper {
public:
    Sweeper(Job job, const RunResult& undelayed, const SweepOptions& options)
        : job_(std::move(job)), prepared_(job_), undelayed_(undelayed), options_(options) {
        for (Delay& delay : job_.delays) {
            delay.origin.clear();  // it has had its warning
        }
        job_.delays.emplace_back();
        job_.checks = Checks::None;  // they give only warnings
    }

    // Doubles the delay up to `longest`.
    void aim(Delay delay, Cycle longest, size_t race) {
        for (Cycle harmless = 0; harmless < std::min(longest, limit()) && has_budget(); harmless = delay.cycles) {
            delay.cycles = std::min({std::max<Cycle>(1, 2 * harmless), longest, limit()});
            if (changes_result(delay, race)) {
                return shrink(harmless);
            }
        }
    }

    void try_at_random(std::span<const Delay> places) {
        std::mt19937_64 random(options_.seed);
        while (!places.empty() && limit() != 0 && has_budget()) {
            Delay delay = places[random() % places.size()];
            delay.occurrence = 1 + random() % delay.occurrence;
            const Cycle scale = Cycle{1} << random() % kRandomDelayBits;
            delay.cycles = std::min(scale + random() % scale, limit());
            if (changes_result(delay, std::nullopt)) {
                shrink(0);
            }
        }
    }

    const SweepResult& result() const { return result_; }

private:
    // Only a delay shorter than the best is worth a run.
    Cycle limit() const { return result_.smallest ? result_.smallest->delay.cycles - 1 : Delay::kMaxCycles; }

    bool has_budget() {
        if (result_.runs >= options_.runs) {
            return false;
        }
        result_.ran_out_of_time = std::chrono::steady_clock::now() - start_ >= std::chrono::seconds(options_.seconds);
        return !result_.ran_out_of_time;
    }

    void shrink(Cycle harmless) {
        const Witness found = result_.smallest.value_or(Witness{});
        for (Delay delay = found.delay; harmless < limit() && has_budget();) {
            delay.cycles = (harmless + limit() + 1) / 2;
            harmless = changes_result(delay, found.race) ? harmless : delay.cycles;
        }
    }

    bool changes_result(const Delay& delay, std::optional<size_t> race) {
        ++result_.runs;
        job_.delays.back() = delay;
        job_.max_cycles = 2 * undelayed_.cycles.value_or(0) + delay.cycles + kHangMargin;
        std::string change;
        try {
            change = change_between(undelayed_, run(prepared_));
        } catch (const Unmodelled& error) {
            change = fmt::format("the run stops: {}", error.what());
        }
        if (change.empty()) {
            return false;
        }
        const unsigned core = delay.who + (delay.kind == Delay::Kind::Thread ? static_cast<unsigned>(Core::Trisc0) : 0);
        const Job& job = prepared_.job();
        const ChipLaunch& launch =
            prepared_.launches()[std::ranges::find(job.groups, delay.kernel, &Group::name)->launch];
        const Stage& stage = *std::ranges::find(launch.stages, delay.kernel, &Stage::name);
        result_.smallest = {delay, change, stage.sources.find(static_cast<Core>(core), delay.pc.value_or(0)), race};
        return true;
    }

    Job job_;
    PreparedJob prepared_;
    const RunResult& undelayed_;
    SweepOptions options_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    SweepResult result_;
};

}  // namespace

SweepResult sweep(Job job, const RunResult& undelayed, std::span<const Race> races, std::span<const Delay> places,
                  const SweepOptions& options) {
    if (options.runs == 0) {
        return {};
    }
    const bool has_one_worker = job.workers().size() == 1;
    Sweeper sweeper(std::move(job), undelayed, options);
    for (size_t index = 0; index < races.size(); ++index) {
        const Race& race = races[index];
        const Step& first = race.first.step;
        const Cycle longest = 2 * (race.second.step.cycle - first.cycle) + kDirectedMargin;
        Delay delay = delay_of(first, race.kernel);
        delay.worker = has_one_worker ? std::nullopt : std::optional(race.workers.front());
        sweeper.aim(delay, longest, index);
        if (first.lane.kind == Lane::Kind::ConfigStores) {
            delay.kind = Delay::Kind::Store;
            sweeper.aim(delay, longest, index);
        }
    }
    sweeper.try_at_random(places);
    return sweeper.result();
}

}  // namespace tilesim::races
