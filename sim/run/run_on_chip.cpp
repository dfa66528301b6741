#include <algorithm>
#include <utility>

#include "firmware/launch_message.h"
#include "models/tile/tile_state.h"
#include "sim/run/chip_device.h"
#include "sim/run/chip_watch.h"
#include "sim/run/delay_plan.h"
#include "sim/run/launch_sequence.h"
#include "sim/run/simd.h"
#include "sim/run/zones.h"

namespace tilesim {

namespace {

// Our chip, which also counts as stuck when the cores that are awake provably stay in their loops.
class WatchedDevice final : public ChipDevice {
public:
    WatchedDevice(Chip& chip, ChipWatch& watch) : ChipDevice(chip), chip_(chip), watch_(watch) {}

    Progress advance(Coordinate tile, std::span<const WordValue> done, uint64_t clock_limit) override {
        Progress progress = ChipDevice::advance(tile, done, clock_limit);
        for (const Chip::WatchedWrite& write : chip_.watched_writes()) {
            done_at[write.tile] = write.cycle + 1;
        }
        progress.state = progress.state == State::Running && watch_.is_stuck() ? State::Stuck : progress.state;
        return progress;
    }

    void restore(Coordinate tile, std::string_view state) override { restore_state(chip_.tile(tile), state); }

    ByWorker<Cycle> done_at;  // when each worker last wrote the word that is watched

private:
    Chip& chip_;
    ChipWatch& watch_;
};

class ChipRun final : public LaunchSequence {
public:
    ChipRun(const PreparedJob& prepared, const RunOptions& options, Checks level)
        : LaunchSequence(prepared, options), job_(prepared.job()), level_(level) {
        for (const Coordinate worker : job_.delays.empty() ? std::vector<Coordinate>() : prepared.workers()) {
            DelayPlan& delays = delays_.try_emplace(worker, job_.delays, worker).first->second;
            chip_.attach(worker, delays);
            chip_.inject(worker, delays);
        }
        for (const Coordinate worker : prepared.workers()) {
            watch_.include(worker);
        }
        for (Observer* observer : options.observers) {
            chip_.attach(prepared.workers().front(), *observer);
        }
        for (const Follower& follower : options.followers) {
            for (Observer* observer : follower.observers) {
                chip_.attach(follower.worker, *observer);
            }
        }
        if (options.on_chip) {
            options.on_chip(chip_, [this] { return watch_.waits_now(); });
        }
    }

    RunResult run(uint64_t limit) {
        RunResult result = run_on(device_, {limit});
        result.checks = level_ == Checks::All ? "all" : level_ == Checks::None ? "none" : "quick";
        if (level_ == level_of(job_)) {  // a repeat would warn again
            DelayPlan::warn_of_unused(job_.delays, delays_);
        }
        for (const std::string& rule : job_.expect_findings) {
            if (std::ranges::count(result.findings, rule, &ReportedFinding::rule) == 0) {
                result.missing_findings.push_back(rule);
            }
        }
        return result;
    }

private:
    void begin(const ChipLaunch& launch) override {
        launched_ = chip_.now();
        watch_.begin(launch.stages);
        device_.done_at.clear();
        for (const Stage& stage : launch.stages) {
            if (job_.is_from_elf() && stage.plan.done.size() == 1) {
                chip_.stop_on_write(stage.plan.worker, stage.plan.done.front().address);
            }
        }
        for (auto& [worker, delays] : delays_) {
            delays.begin(launch.stage_on(worker));
        }
        for (const Follower& follower : options().followers) {
            if (const Stage* stage = launch.stage_on(follower.worker); stage != nullptr && follower.on_stage) {
                follower.on_stage(*stage, launched_);
            }
        }
    }

    Coordinate failed_worker() const override { return chip_.failed_worker(); }

    void conclude(const ChipLaunch& launch, Device::Progress end, RunResult& result) override {
        add_zones(launch.stages, device_, *job_.chip, launched_, chip_.now(), result);
        for (const Follower& follower : options().followers) {
            if (launch.stage_on(follower.worker) != nullptr && follower.on_stage_end) {
                follower.on_stage_end(chip_.now(), end.state == Device::State::Done);
            }
        }
        if (options().on_launch_end) {
            options().on_launch_end(chip_.now());
        }
        KernelResult& kernel = result.kernels.back();
        kernel.cycles = chip_.now() - launched_;
        if (result.status == RunResult::Status::Hang) {
            watch_.describe_hang(end, result);
        } else if (result.status == RunResult::Status::Pass) {
            time_kernels(launch, kernel);
            time_done_words(launch, kernel);
            watch_.end();
        }
        result.cycles = result.cycles.value_or(0) + kernel.cycles.value_or(0);
        for (ReportedFinding& finding : watch_.take_findings()) {
            finding.declared = std::ranges::count(job_.expect_findings, finding.rule) > 0;
            result.findings.push_back(std::move(finding));
        }
        if (options().on_cut_short && result.status != RunResult::Status::Pass) {
            options().on_cut_short(result.assertion ? result.assertion->text : result.hang_message);
        }
    }

    // From the first compute thread's start to the last one's end. Without a compute kernel, it is the whole launch.
    void time_kernels(const ChipLaunch& launch, KernelResult& kernel) {
        firmware::CycleRange all;
        bool all_compute = !job_.is_from_elf();
        for (size_t index = 0; index < launch.stages.size() && !job_.is_from_elf(); ++index) {
            const Stage& stage = launch.stages[index];
            if (job_.kernels[stage.group].source.empty()) {
                all_compute = false;
                continue;
            }
            const firmware::CycleRange own = firmware::kernel_range(
                read_value<firmware::LaunchStatus>(device_, stage.plan.worker, firmware::status_address));
            kernel.workers[index].cycles = own.last - own.first;
            all = {std::min(all.first, own.first), std::max(all.last, own.last)};
        }
        kernel.cycles = all_compute ? all.last - all.first : kernel.cycles;
    }

    // Several workers run a little past the write that ends a launch, so its own cycle counts.
    void time_done_words(const ChipLaunch& launch, KernelResult& kernel) {
        Cycle last = 0;
        for (size_t index = 0; index < launch.stages.size(); ++index) {
            const LaunchPlan& plan = launch.stages[index].plan;
            const auto done = device_.done_at.find(plan.worker);
            if (!job_.is_from_elf() || plan.done.size() != 1 || done == device_.done_at.end()) {
                return;
            }
            kernel.workers[index].cycles = done->second - launched_;
            last = std::max(last, done->second - launched_);
        }
        kernel.cycles = last;
    }

    const Job& job_;
    Checks level_;
    ByWorker<DelayPlan> delays_;
    Chip chip_{*job_.chip, prepared().workers()};
    ChipWatch watch_{chip_, *job_.chip, level_, &job_};
    WatchedDevice device_{chip_, watch_};
    Cycle launched_ = 0;
};

}  // namespace

RunResult run_on_chip(const PreparedJob& prepared, const RunOptions& options, Checks level, uint64_t limit) {
    limit_simd();
    return ChipRun(prepared, options, level).run(limit);
}

}  // namespace tilesim
