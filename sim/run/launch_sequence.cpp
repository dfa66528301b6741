#include "sim/run/launch_sequence.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "firmware/launch_message.h"
#include "models/events/unmodelled.h"
#include "sim/job/files.h"
#include "sim/run/console.h"

namespace tilesim {

namespace {

// The default limit grows with the data, far faster than any real kernel's needs do.
constexpr uint64_t kBaseCycles = 100'000'000;
constexpr uint64_t kCyclesPerTile = 100'000;

constexpr size_t kPrintsKept = 10'000;

KernelResult describe(const ChipLaunch& launch) {
    KernelResult kernel{.name = launch.given->name};
    for (const Stage& stage : launch.stages) {
        WorkerResult worker{stage.plan.worker, stage.name};
        for (unsigned core = 0; core < kCoreCount; ++core) {
            if (const auto& program = stage.programs[core]) {
                worker.programs.emplace_back(name_of(static_cast<Core>(core)), program->path());
            }
        }
        kernel.workers.push_back(std::move(worker));
    }
    kernel.programs = kernel.workers.front().programs;
    return kernel;
}

// The consoles of all a launch's workers.
class Consoles {
public:
    Consoles(const ChipLaunch& launch, Device& device) {
        for (const Stage& stage : launch.stages) {
            if (stage.plan.has_console) {
                stages_.push_back(&stage);
                consoles_.emplace_back(device, stage.plan.worker, stage.sources);
            }
        }
    }

    bool drain() { return std::ranges::count_if(consoles_, &Console::drain) != 0; }

    std::vector<PrintedLine> take_lines(bool is_end) {
        std::vector<PrintedLine> lines;
        for (size_t index = 0; index < consoles_.size(); ++index) {
            for (PrintedLine& line : consoles_[index].take_lines(is_end)) {
                line.kernel = stages_[index]->name;
                line.worker = stages_[index]->plan.worker;
                lines.push_back(std::move(line));
            }
        }
        if (consoles_.size() > 1) {
            std::ranges::stable_sort(lines, {}, &PrintedLine::clock);
        }
        return lines;
    }

private:
    std::vector<const Stage*> stages_;
    std::deque<Console> consoles_;
};

}  // namespace

uint64_t tiles_moved(const PreparedJob& prepared) {
    uint64_t tiles = 0;
    for (const ChipLaunch& launch : prepared.launches()) {
        for (const Placement& placement : launch.placements) {
            tiles += placement.buffer->codec == nullptr ? 0 : placement.buffer->tiles();
        }
    }
    return tiles;
}

uint64_t cycle_limit(const PreparedJob& prepared) {
    return prepared.job().max_cycles.value_or(kBaseCycles + kCyclesPerTile * tiles_moved(prepared));
}

void LaunchSequence::deliver(std::vector<PrintedLine> lines, RunResult& result) const {
    for (PrintedLine& line : lines) {
        if (line.is_assertion) {
            result.assertion = result.assertion.value_or(line);
            continue;
        }
        if (options_.on_print) {
            options_.on_print(line);
        }
        if (result.prints.size() < kPrintsKept) {
            result.prints.push_back(std::move(line));
        }
    }
}

void LaunchSequence::stop_at(const Unmodelled& error, const ChipLaunch& launch) const {
    const Stage* at_fault = launch.stage_on(failed_worker());
    const Stage& stage = at_fault != nullptr ? *at_fault : launch.stages.front();
    const SourceLocation& source = stage.sources.find(error.origin().core, error.origin().pc);
    const std::string message =
        fmt::format("{}{}: {}",
                    source.file.empty() ? fmt::format("{} at {:#x}", name_of(error.origin().core), error.origin().pc)
                                        : fmt::format("{}:{}", display_path(source.file), source.line),
                    prepared_.workers().size() > 1 ? ", on core " + place_name(stage.plan.worker) : "", error.what());
    if (options_.on_cut_short) {
        options_.on_cut_short(message);
    }
    throw Unmodelled(message, error.origin());
}

Ending LaunchSequence::serve_launch(const ChipLaunch& part, Device& device, Limits limits, RunResult& result) const {
    Consoles consoles(part, device);
    const auto serve = [&] {
        const bool has_printed = consoles.drain();
        deliver(consoles.take_lines(false), result);
        return result.assertion ? Service::Stop : has_printed ? Service::Unblocked : Service::Idle;
    };
    try {
        Ending ending = launch(part, device, limits, options_.on_progress, serve, options_.take_output);
        deliver(consoles.take_lines(true), result);
        return ending;
    } catch (const Unmodelled& error) {
        serve();
        deliver(consoles.take_lines(true), result);
        stop_at(error, part);
    }
}

RunResult LaunchSequence::run_on(Device& device, Limits limits) {
    RunResult result;
    result.names_workers = prepared_.workers().size() > 1;
    for (const ChipLaunch& launch : prepared_.launches()) {
        begin(launch);
        for (const Stage& stage : launch.stages) {
            if (!stage.is_first) {
                device.write(stage.plan.worker, firmware::soft_reset_register,
                             std::as_bytes(std::span(&firmware::soft_reset_hold, 1)));
            }
        }
        Ending ending = serve_launch(launch, device, limits, result);
        limits.seconds -= ending.seconds;
        result.simulation_seconds += ending.seconds;
        std::ranges::move(ending.outputs, std::back_inserter(result.outputs));
        result.kernels.push_back(describe(launch));
        result.status = result.assertion                               ? RunResult::Status::Fail
                        : ending.progress.state == Device::State::Done ? RunResult::Status::Pass
                                                                       : RunResult::Status::Hang;
        conclude(launch, ending.progress, result);
        if (result.status == RunResult::Status::Hang && !launch.given->name.empty()) {
            result.hang_message.insert(0, "in " + launch.given->name + ", ");
        }
        if (result.status != RunResult::Status::Pass) {
            break;
        }
    }
    return result;
}

}  // namespace tilesim
