#include "sim/run/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "firmware/launch_message.h"
#include "models/events/unmodelled.h"
#include "models/isa/riscv.h"
#include "sim/job/diagnosis.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/run/checks/state_checks.h"
#include "sim/run/console.h"
#include "sim/run/delay_plan.h"
#include "sim/run/finding_log.h"
#include "sim/run/hang/hang_report.h"
#include "sim/run/peer_device.h"
#include "sim/run/zones.h"

namespace tilesim {

namespace {

// The default limits grow with the data, far faster than any real kernel's needs do.
constexpr uint64_t kBaseCycles = 100'000'000;
constexpr uint64_t kCyclesPerTile = 100'000;
constexpr double kBasePeerSeconds = 60;
constexpr double kPeerSecondsPerTile = 0.05;

// How far the second run of a failed job goes. It is several times slower, and a hang must be reported at once.
constexpr uint64_t kExplainedCycles = 2'000'000;
constexpr uint64_t kExplainedCyclesOfHang = 200'000;

constexpr size_t kPrintsKept = 10'000;

uint64_t tiles_moved(const PreparedJob& prepared) {
    uint64_t tiles = 0;
    for (const Stage& stage : prepared.stages()) {
        for (const Placement& placement : stage.plan.placements) {
            tiles += placement.buffer->codec == nullptr ? 0 : placement.buffer->tiles();
        }
    }
    return tiles;
}

uint64_t cycle_limit(const PreparedJob& prepared) {
    return prepared.job().max_cycles.value_or(kBaseCycles + kCyclesPerTile * tiles_moved(prepared));
}

KernelResult describe(const Stage& stage) {
    KernelResult kernel{.name = stage.name};
    for (unsigned core = 0; core < kCoreCount; ++core) {
        if (const auto& program = stage.programs[core]) {
            kernel.programs.emplace_back(name_of(static_cast<Core>(core)), program->path());
        }
    }
    return kernel;
}

void deliver(std::vector<PrintedLine> lines, const Stage& stage, const RunOptions& options, RunResult& result) {
    for (PrintedLine& line : lines) {
        line.kernel = stage.name;
        if (line.is_assertion) {
            result.assertion = result.assertion.value_or(line);
            continue;
        }
        if (options.on_print) {
            options.on_print(line);
        }
        if (result.prints.size() < kPrintsKept) {
            result.prints.push_back(std::move(line));
        }
    }
}

Ending launch_stage(const Stage& stage, Device& device, Limits limits, const RunOptions& options, RunResult& result) {
    Console console(device, stage.plan.worker, stage.sources);
    const auto serve = [&] {
        const bool has_printed = stage.plan.has_console && console.drain();
        deliver(console.take_lines(false), stage, options, result);
        return result.assertion ? Service::Stop : has_printed ? Service::Unblocked : Service::Idle;
    };
    try {
        Ending ending = launch(stage.plan, device, limits, options.on_progress, serve);
        deliver(console.take_lines(true), stage, options, result);
        return ending;
    } catch (const Unmodelled& error) {
        serve();
        deliver(console.take_lines(true), stage, options, result);
        const SourceLocation& source = stage.sources.find(error.origin().core, error.origin().pc);
        const std::string place = source.file.empty()
                                      ? fmt::format("{} at {:#x}", name_of(error.origin().core), error.origin().pc)
                                      : fmt::format("{}:{}", display_path(source.file), source.line);
        if (options.on_cut_short) {
            options.on_cut_short(place + ": " + error.what());
        }
        throw Unmodelled(place + ": " + error.what(), error.origin());
    }
}

// Launches each stage, until one does not finish. `conclude` adds what only this kind of device can tell.
template <typename Conclude>
RunResult run_stages(const PreparedJob& prepared, const RunOptions& options, Device& device, Limits limits,
                     const Conclude& conclude) {
    RunResult result;
    for (const Stage& stage : prepared.stages()) {
        if (options.on_stage) {
            options.on_stage(stage);
        }
        if (!result.kernels.empty()) {
            device.write(stage.plan.worker, firmware::soft_reset_register,
                         std::as_bytes(std::span(&firmware::soft_reset_hold, 1)));
        }
        Ending ending = launch_stage(stage, device, limits, options, result);
        limits.seconds -= ending.seconds;
        result.simulation_seconds += ending.seconds;
        std::ranges::move(ending.outputs, std::back_inserter(result.outputs));
        result.kernels.push_back(describe(stage));
        result.status = result.assertion                               ? RunResult::Status::Fail
                        : ending.progress.state == Device::State::Done ? RunResult::Status::Pass
                                                                       : RunResult::Status::Hang;
        conclude(stage, ending.progress, result);
        if (result.status == RunResult::Status::Hang) {
            result.hang_message.insert(0, stage.name.empty() ? "" : "in " + stage.name + ", ");
        }
        if (result.status != RunResult::Status::Pass) {
            break;
        }
    }
    return result;
}

RunResult run_on_peer(const PreparedJob& prepared, const RunOptions& options, const std::filesystem::path& library) {
    if (!prepared.job().delays.empty()) {
        throw InputError(prepared.job().delays.front().origin + ": a peer takes no delays");
    }
    const Limits limits{cycle_limit(prepared),
                        options.peer_seconds.value_or(kBasePeerSeconds + kPeerSecondsPerTile * tiles_moved(prepared))};
    PeerDevice device(library, *prepared.job().chip, limits.seconds);
    return run_stages(prepared, options, device, limits, [&](const Stage&, Device::Progress end, RunResult& result) {
        result.peer = library;
        if (result.status == RunResult::Status::Hang) {
            result.hang_message =
                end.clocks >= limits.clocks
                    ? fmt::format("the peer has not finished after {} clocks; max_cycles sets this limit",
                                  fmt::group_digits(limits.clocks))
                    : fmt::format("the peer has not finished after {:g} s; --peer-timeout sets this limit",
                                  limits.seconds);
        }
    });
}

void add_findings(const Job& job, const Stage& stage, FindingLog& log, Device& device, RunResult& result) {
    for (ReportedFinding& finding : log.take(stage.sources)) {
        finding.kernel = stage.name;
        finding.declared = std::ranges::count(job.expect_findings, finding.rule) > 0;
        if (finding.instruction.empty() && finding.pc <= job.chip->l1_bytes - sizeof(uint32_t)) {
            finding.instruction = disassemble_riscv(read_value<uint32_t>(device, stage.plan.worker, finding.pc),
                                                    finding.pc, job.chip->arch);
        }
        result.findings.push_back(std::move(finding));
    }
}

Checks level_of(const Job& job) {
    return job.checks == Checks::Auto && std::ranges::any_of(job.expect_findings, needs_all_checks) ? Checks::All
                                                                                                    : job.checks;
}

RunResult run_on_chip(const PreparedJob& prepared, RunOptions options, Checks level, uint64_t limit) {
    const Job& job = prepared.job();
    FindingLog log;
    DelayPlan delays(job.delays);
    StateChecks checks(job, level, log);
    Chip chip(*job.chip);
    if (!job.delays.empty()) {
        chip.attach(delays);
        chip.inject(delays);
    }
    chip.attach(log);
    checks.attach_to(chip);
    for (Observer* observer : options.observers) {
        chip.attach(*observer);
    }
    WatchedDevice device(chip);
    Launch running;
    if (options.on_chip) {
        options.on_chip(chip, [&] {
            RunResult report;
            describe_hang({running, checks, device, chip.sync_state(), chip.waits()},
                          {Device::State::Running, chip.now()}, report);
            return report.waits;
        });
    }
    options.on_stage = [&, callers = options.on_stage](const Stage& stage) {
        running = {&job, &stage, static_cast<size_t>(&stage - prepared.stages().data())};
        checks.begin(running);
        device.begin(running);
        delays.begin(stage);
        if (callers) {
            callers(stage);
        }
    };
    Cycle launched = 0;
    const auto conclude = [&](const Stage& stage, Device::Progress end, RunResult& result) {
        add_zones(stage, device, *job.chip, launched, chip.now(), result);
        if (options.on_stage_end) {
            options.on_stage_end(chip.now(), end.state == Device::State::Done);
        }
        uint64_t cycles = chip.now() - std::exchange(launched, chip.now());
        if (result.status == RunResult::Status::Hang) {
            describe_hang({running, checks, device, chip.sync_state(), device.waits()}, end, result);
        } else if (!job.elf && !result.assertion) {
            cycles =
                kernel_cycles(read_value<firmware::LaunchStatus>(device, stage.plan.worker, firmware::status_address));
        }
        if (result.status == RunResult::Status::Pass) {
            checks.end(chip.sync_state());
        }
        result.kernels.back().cycles = cycles;
        result.cycles = result.cycles.value_or(0) + cycles;
        add_findings(job, stage, log, device, result);
        if (options.on_cut_short && result.status != RunResult::Status::Pass) {
            options.on_cut_short(result.assertion ? result.assertion->text : result.hang_message);
        }
    };
    RunResult result = run_stages(prepared, options, device, {limit}, conclude);
    result.checks = level == Checks::All ? "all" : level == Checks::None ? "none" : "quick";
    if (level == level_of(job)) {  // a repeat would warn again
        delays.warn_of_unused();
    }
    for (const std::string& rule : job.expect_findings) {
        if (std::ranges::count(result.findings, rule, &ReportedFinding::rule) == 0) {
            result.missing_findings.push_back(rule);
        }
    }
    return result;
}

bool has_failed(const RunResult& result) {
    const auto is_wrong = [](const Output& output) { return output.comparison && output.comparison->wrong > 0; };
    const auto is_surprise = [](const ReportedFinding& finding) { return finding.is_error() && !finding.declared; };
    return std::ranges::any_of(result.outputs, is_wrong) || std::ranges::any_of(result.findings, is_surprise) ||
           !result.missing_findings.empty();
}

void diagnose_mismatches(const Job& job, std::vector<Output>& outputs) {
    for (Output& output : outputs) {
        if (output.comparison && output.comparison->wrong > 0) {
            const auto buffer = std::ranges::find_if(
                job.buffers, [&](const Buffer& each) { return each.is_output && each.name == output.name; });
            output.comparison->diagnosis = diagnose(
                job, *buffer, output.tensor ? *output.tensor : tensor_of_bytes(output.raw_bytes), *output.comparison);
        }
    }
}

// Runs are repeatable, so a second one with every check sees what the first did.
void explain_failure(const PreparedJob& prepared, const ProgressCallback& on_progress, RunResult& result) {
    const bool has_hung = result.status == RunResult::Status::Hang;
    const uint64_t limit = std::min(cycle_limit(prepared), has_hung ? kExplainedCyclesOfHang : kExplainedCycles);
    const RunResult again = run_on_chip(prepared, {.on_progress = on_progress}, Checks::All, limit);
    std::ranges::copy_if(again.findings, std::back_inserter(result.findings),
                         [](const ReportedFinding& finding) { return needs_all_checks(finding.rule); });
    if (has_hung && again.cycles == result.cycles) {
        result.hang_message = again.hang_message;
        result.hang_advice = again.hang_advice;
        result.hang_chain = again.hang_chain;
    }
    result.checks = again.cycles == result.cycles ? "all" : "partial";
}

}  // namespace

RunResult run(const PreparedJob& prepared, const RunOptions& options) {
    const Checks level = level_of(prepared.job());
    RunResult result = options.peer ? run_on_peer(prepared, options, *options.peer)
                                    : run_on_chip(prepared, options, level, cycle_limit(prepared));
    if (result.status == RunResult::Status::Pass && has_failed(result)) {
        result.status = RunResult::Status::Fail;
        diagnose_mismatches(prepared.job(), result.outputs);
    }
    if (options.explains_failure && !options.peer && level == Checks::Auto &&
        result.status != RunResult::Status::Pass) {
        explain_failure(prepared, options.on_progress, result);
    }
    return result;
}

}  // namespace tilesim
