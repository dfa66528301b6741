#include "sim/run/run.h"

#include <fmt/format.h>

#include <algorithm>

#include "firmware/launch_message.h"
#include "models/events/unmodelled.h"
#include "models/isa/riscv.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/run/chip_device.h"
#include "sim/run/finding_log.h"
#include "sim/run/hang_report.h"
#include "sim/run/peer_device.h"

namespace tilesim {

namespace {

// The default limits grow with the data, far faster than any real kernel's needs do.
constexpr uint64_t kBaseCycles = 100'000'000;
constexpr uint64_t kCyclesPerTile = 100'000;
constexpr double kBasePeerSeconds = 60;
constexpr double kPeerSecondsPerTile = 0.05;

uint64_t tiles_moved(const LaunchPlan& plan) {
    uint64_t tiles = 0;
    for (const Placement& placement : plan.placements) {
        tiles += placement.buffer->codec == nullptr ? 0 : TileGrid(placement.buffer->shape).tiles;
    }
    return tiles;
}

uint64_t cycle_limit(const PreparedJob& prepared) {
    return prepared.job().max_cycles.value_or(kBaseCycles + kCyclesPerTile * tiles_moved(prepared.plan()));
}

Programs load_programs(const ElfLaunch& elf) {
    Programs programs;
    for (unsigned core = 0; core < kCoreCount; ++core) {
        if (const std::optional<ElfProgram>& program = elf.programs[core]) {
            try {
                programs[core] = std::make_shared<ElfFile>(program->file);
            } catch (const InputError& error) {
                throw InputError(program->origin + ": " + error.what());
            }
        }
    }
    return programs;
}

RunResult result_of(Ending& ending) {
    const bool finished = ending.progress.state == Device::State::Done;
    return {.status = finished ? RunResult::Status::Pass : RunResult::Status::Hang,
            .simulation_seconds = ending.seconds,
            .outputs = std::move(ending.outputs)};
}

RunResult run_on_peer(const PreparedJob& prepared, const RunOptions& options, const std::filesystem::path& library) {
    const Limits limits{
        cycle_limit(prepared),
        options.peer_seconds.value_or(kBasePeerSeconds + kPeerSecondsPerTile * tiles_moved(prepared.plan()))};
    PeerDevice device(library, *prepared.job().chip, limits.seconds);
    Ending ending = launch(prepared.plan(), device, limits, options.on_progress);
    RunResult result = result_of(ending);
    result.peer = library;
    if (result.status == RunResult::Status::Hang) {
        result.hang_message =
            ending.progress.clocks >= limits.clocks
                ? fmt::format("the peer has not finished after {} clocks; max_cycles sets this limit",
                              fmt::group_digits(limits.clocks))
                : fmt::format("the peer has not finished after {:g} s; --peer-timeout sets this limit", limits.seconds);
    }
    return result;
}

RunResult run_on_chip(const PreparedJob& prepared, const RunOptions& options) {
    const Job& job = prepared.job();
    const Coordinate worker = prepared.plan().worker;
    FindingLog log(prepared.sources());
    Chip chip(*job.chip);
    chip.attach(log);
    for (Observer* observer : options.observers) {
        chip.attach(*observer);
    }
    ChipDevice device(chip);
    Ending ending = launch(prepared.plan(), device, {cycle_limit(prepared)}, options.on_progress);
    RunResult result = result_of(ending);
    result.cycles = chip.now();
    if (result.status == RunResult::Status::Hang) {
        result.hang_message = hang_message(ending.progress);
        result.waits = describe_waits(prepared, chip);
    } else if (job.compute) {
        result.cycles = kernel_cycles(read_value<firmware::LaunchStatus>(device, worker, firmware::status_address));
    }

    result.findings = log.findings();
    for (ReportedFinding& finding : result.findings) {
        finding.declared = std::ranges::count(job.expect_findings, finding.rule) > 0;
        if (finding.instruction.empty() && finding.pc <= job.chip->l1_bytes - sizeof(uint32_t)) {
            finding.instruction = disassemble_riscv(read_value<uint32_t>(device, worker, finding.pc), finding.pc);
        }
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

}  // namespace

PreparedJob::PreparedJob(const Job& job, const Toolchain& toolchain) : job_(job) {
    SourceMap::FileFilter filter;
    if (job.compute) {
        programs_ = compile(*job.compute, job.buffers, toolchain);
        plan_ = plan_firmware_launch(job, *job.compute, programs_);
        filter = [compute = *job.compute, toolchain](const std::string& file) {
            return is_kernel_file(file, compute, toolchain);
        };
    } else if (job.elf) {
        programs_ = load_programs(*job.elf);
        plan_ = plan_elf_launch(job, *job.elf, programs_);
    }
    for (unsigned core = 0; core < kCoreCount; ++core) {
        if (programs_[core]) {
            sources_.add(static_cast<Core>(core), programs_[core], filter);
        }
    }
}

RunResult run(const PreparedJob& prepared, const RunOptions& options) {
    RunResult result;
    try {
        result = options.peer ? run_on_peer(prepared, options, *options.peer) : run_on_chip(prepared, options);
    } catch (const Unmodelled& error) {
        const SourceLocation& source = prepared.sources().find(error.origin().core, error.origin().pc);
        const std::string place = source.file.empty()
                                      ? fmt::format("{} at {:#x}", name_of(error.origin().core), error.origin().pc)
                                      : fmt::format("{}:{}", display_path(source.file), source.line);
        throw Unmodelled(place + ": " + error.what(), error.origin());
    }
    if (result.status == RunResult::Status::Pass && has_failed(result)) {
        result.status = RunResult::Status::Fail;
    }
    for (unsigned core = 0; core < kCoreCount; ++core) {
        if (const auto& program = prepared.programs()[core]) {
            result.programs.emplace_back(name_of(static_cast<Core>(core)), program->path());
        }
    }
    return result;
}

}  // namespace tilesim
