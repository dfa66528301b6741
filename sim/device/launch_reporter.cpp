#include "sim/device/launch_reporter.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "models/events/unmodelled.h"
#include "sim/device/card.h"
#include "sim/device/launch_recording.h"
#include "sim/device/tell.h"
#include "sim/job/counts.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/run/report.h"
#include "sim/run/summary.h"

namespace tilesim {

namespace fs = std::filesystem;
using End = LaunchRecord::End;

namespace {

constexpr uint64_t kMostReportsPastLimit = 100;

bool is_surprise(const ReportedFinding& finding) { return finding.is_error() && !finding.declared; }

std::string name_of(const std::vector<std::string>& kernels) { return fmt::to_string(fmt::join(kernels, ", ")); }

std::string first_of(const std::vector<std::string>& kernels) { return kernels.empty() ? "" : kernels.front(); }

}  // namespace

struct LaunchReporter::Current {
    uint64_t number = 0;
    std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();
    std::vector<std::shared_ptr<const WorkerCode>> codes;  // by worker, as are the stages
    std::deque<BufferTable> tables;
    std::vector<Stage> stages;
    std::vector<std::string> kernels;
    std::vector<ReportedFinding> findings;
    std::optional<LaunchRecording> recording;
    std::string failure;  // of the simulator
    fs::path folder;      // once it has files

    std::string title() const {
        return fmt::format("launch {}{}", number, kernels.empty() ? "" : " (" + name_of(kernels) + ")");
    }
};

LaunchReporter::LaunchReporter(Chip& chip, const CardSettings& settings, LoadedCode& code, BufferTables& tables)
    : chip_(chip), settings_(settings), code_(code), tables_(tables), watch_(chip, chip.spec(), Checks::None) {
    try {
        if (!settings.out.empty()) {
            create_folder(settings.out);
        }
    } catch (const InputError& error) {
        throw InputError(fmt::format("TILESIM_OUT: {}", error.what()));
    }
}

LaunchReporter::~LaunchReporter() = default;

// A host that launches nothing leaves nothing. One that asked for nothing can do without files.
void LaunchReporter::open_files() {
    if (log_) {
        return;
    }
    try {
        folder_.emplace(settings_.out, settings_.most_bytes);
    } catch (const InputError& error) {
        if (!settings_.out.empty()) {
            throw;
        }
        tell(fmt::format("{}; this run has no reports, unless TILESIM_OUT names another folder", error.what()));
    }
    log_.emplace(folder_ ? folder_->path() : fs::path());
    if (folder_ && settings_.has_timeline) {
        timeline_.emplace(folder_->path(), chip_.spec());
    }
}

bool LaunchReporter::has_room() {
    open_files();
    if (folder_ && folder_->is_full() && log_->note_missing_files(current_->number)) {
        tell(
            fmt::format("this run's files have reached {} MB, so launches from {} on get none unless they fail; "
                        "TILESIM_MAX_MB sets this limit",
                        settings_.most_bytes >> 20, current_->number));
    }
    return folder_ && !folder_->is_full();
}

void LaunchReporter::begin(const LaunchRecord& launch, size_t first_new) {
    if (first_new == 0) {
        watch_.begin({});  // it lets go of the last launch's stages
        current_ = std::make_unique<Current>();
        current_->number = launches_ + 1;
    } else {
        std::ranges::move(watch_.take_findings(), std::back_inserter(current_->findings));
    }
    for (const LaunchRecord::Worker& worker : std::span(launch.workers).subspan(first_new)) {
        const std::shared_ptr<const WorkerCode>& code = current_->codes.emplace_back(code_.code_of(worker.place));
        const std::vector<std::string> kernels = code->kernels();
        Stage& stage = current_->stages.emplace_back();
        stage.name = first_of(kernels);
        stage.sources.add(code->sources);
        stage.plan.worker = worker.place;
        if (worker.done) {
            stage.plan.done.push_back(*worker.done);
        }
        const BufferTable& table =
            current_->tables.emplace_back(worker.done ? tables_.take(worker.place) : BufferTable());
        for (const Buffer& buffer : table.buffers) {
            stage.plan.l1_buffers.push_back({&buffer, buffer.address, buffer.stride * buffer.pages});
        }
        stage.plan.has_circular_buffers = !table.buffers.empty();
        stage.plan.buffer_stream = table.first_stream;
        std::ranges::copy_if(kernels, std::back_inserter(current_->kernels), [this](const std::string& name) {
            return std::ranges::count(current_->kernels, name) == 0;
        });
    }
    watch_.begin(current_->stages);
    start_recording(launch, first_new);
}

void LaunchReporter::start_recording(const LaunchRecord& launch, size_t first_new) {
    if (first_new == 0 && !launch.may_be_boot) {
        const LaunchRecording::Choice choice{
            .traces = settings_.traced.holds(current_->number, current_->kernels),
            .captures = settings_.captures_failures || settings_.captured.holds(current_->number, current_->kernels),
            .measures_engines = settings_.has_timeline};
        if ((choice.traces || choice.captures || choice.measures_engines) && has_room()) {
            current_->recording.emplace(chip_, settings_, launch, folder_->of_launch(current_->number), choice);
        }
    }
    for (size_t index = first_new; current_->recording && index < launch.workers.size(); ++index) {
        current_->recording->add(launch.workers[index], current_->stages[index].name, current_->codes[index],
                                 current_->tables[index]);
    }
}

void LaunchReporter::limit_traces() {
    if (current_ && current_->recording && current_->recording->is_tracing() &&
        folder_->is_full_with(folder_->of_launch(current_->number))) {
        current_->recording->cut_traces();
        tell(fmt::format(
            "the traces of {} end at cycle {}, as this run's files have reached {} MB; TILESIM_MAX_MB sets this limit",
            current_->title(), with_commas(chip_.now()), settings_.most_bytes >> 20));
    }
}

std::string LaunchReporter::note_failure(const Unmodelled& error) {
    if (error.origin().core == Core::Host) {
        return fmt::format("an access by the host: {}", error.what());
    }
    const Coordinate worker = chip_.failed_worker();
    const std::shared_ptr<const WorkerCode> code = code_.code_of(worker);
    const SourceLocation& source = code->sources.find(error.origin().core, error.origin().pc);
    const std::string place = !source.file.empty()       ? fmt::format("{}:{}", display_path(source.file), source.line)
                              : !source.function.empty() ? source.function
                                                         : fmt::format("{:#x}", error.origin().pc);
    const std::string text =
        fmt::format("core {}, {} at {}: {}", place_name(worker), name_of(error.origin().core), place, error.what());
    return current_ ? current_->failure = text : text;
}

RunResult LaunchReporter::result_of(const LaunchRecord& launch, End how) {
    RunResult result;
    result.cycles = launch.end - launch.start;
    result.simulation_seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - current_->began).count();
    result.findings = std::move(current_->findings);
    std::ranges::move(watch_.take_findings(), std::back_inserter(result.findings));
    for (ReportedFinding& finding : result.findings) {
        finding.declared = std::ranges::count(settings_.allowed_rules, finding.rule) != 0;
    }
    KernelResult& kernel = result.kernels.emplace_back();
    kernel.name = first_of(current_->kernels);
    kernel.cycles = result.cycles;
    for (size_t index = 0; index < launch.workers.size(); ++index) {
        const LaunchRecord::Worker& worker = launch.workers[index];
        auto& entry = kernel.workers.emplace_back();
        entry.place = worker.place;
        entry.name = current_->stages[index].name;
        if (worker.end) {
            entry.cycles = *worker.end - worker.start;
        }
        for (const LoadedProgram& program : current_->codes[index]->programs) {
            if (!program.kernel.empty()) {
                entry.programs.emplace_back(name_of(program.core), program.file->path());
            }
        }
    }
    kernel.programs = kernel.workers.front().programs;
    if (how == End::Deadlock || how == End::CycleLimit || how == End::Abandoned) {
        result.status = RunResult::Status::Hang;
        watch_.describe_hang({how == End::Deadlock ? Device::State::Stuck : Device::State::Running, chip_.now()},
                             result);
        if (how != End::Deadlock) {
            result.hang_message =
                fmt::format(how == End::CycleLimit
                                ? fmt::runtime("it has not finished after {}; TILESIM_MAX_CYCLES sets this limit")
                                : fmt::runtime("it had not finished when the host gave up, after {}"),
                            counted(*result.cycles, "cycle"));
        }
    } else if (how == End::Unmodelled || std::ranges::any_of(result.findings, is_surprise)) {
        result.status = RunResult::Status::Fail;
    }
    return result;
}

void LaunchReporter::end(const LaunchRecord& launch, End how) {
    RunResult result = result_of(launch, how);
    const bool is_firmware_alone = launch.started_by == LaunchRecord::Start::Reset && current_->kernels.empty() &&
                                   !current_->codes.front()->programs.empty();
    if ((how == End::Incidental || is_firmware_alone) && result.status == RunResult::Status::Pass) {
        if (current_->recording && current_->recording->has_traces()) {
            current_->recording.reset();
            std::error_code ignored;
            fs::remove(folder_->of_launch(current_->number), ignored);
        }
        current_->recording.reset();
        return;
    }
    ++launches_;
    for (const LaunchRecord::Worker& worker : launch.workers) {
        code_.end_launch(worker.place);
    }
    open_files();
    try {
        write_files(launch, how, result);
    } catch (const InputError& error) {  // a full disk is no reason to stop a test suite
        tell(fmt::format("{}: {}", current_->title(), error.what()));
        folder_->count(settings_.most_bytes);
    }
    current_->recording.reset();
    const std::string status = how == End::Unmodelled ? "not modelled" : result.status_name();
    const std::vector<ReportedFinding> fresh =
        log_->add({current_->number, launch.start, launch.workers.size(), status, current_->kernels}, result);
    announce(how, std::move(result), fresh);
}

void LaunchReporter::write_files(const LaunchRecord& launch, End how, RunResult& result) {
    const bool has_failed = result.status != RunResult::Status::Pass;
    std::optional<LaunchRecording>& recording = current_->recording;
    if (!recording && !has_room() && (!folder_ || !has_failed || ++reports_past_limit_ > kMostReportsPastLimit)) {
        return;
    }
    const fs::path& folder = current_->folder = folder_->of_launch(current_->number);
    create_folder(folder);
    if (timeline_ && recording) {
        timeline_->add_launch(current_->title(), launch.start, launch.end, result);
        for (size_t index = 0; const LaunchRecord::Worker& worker : launch.workers) {
            const std::string& name = current_->stages[index].name;
            timeline_->add_worker(worker.place, name.empty() ? current_->title() : name, worker.start,
                                  worker.end.value_or(launch.end), *recording->engines_of(index));
            ++index;
        }
        folder_->count(timeline_->take_bytes());
    }
    if (recording) {
        RunSummary summary{.title = current_->title(), .status = result.status_name()};
        for (const Stage& stage : current_->stages) {
            summary.kernels.push_back({.name = stage.name, .worker = stage.plan.worker});
        }
        if (result.status == RunResult::Status::Hang || how == End::Unmodelled) {
            summary.ending.push_back(result.hang_message + current_->failure);
        }
        recording->finish_traces(launch, summary);
        has_traced_ |= recording->has_traces();
        if (Capture* capture = recording->capture();
            capture != nullptr && (has_failed || settings_.captured.holds(current_->number, current_->kernels))) {
            capture->write(folder, how == End::Finished, settings_.allowed_rules);
            has_captured_ = true;
            if (capture->is_partial()) {
                tell(current_->title() + " reaches beyond DRAM and L1, so its capture may not replay");
            }
        }
    }
    result.files = {kReportFileName};
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().extension() != ".partial") {  // a trace's scratch file, which goes with its writer
            result.files.push_back(entry.path().filename());
        }
    }
    std::ranges::sort(result.files);
    write_atomically(folder / kReportFileName, {launch_report_text(result, chip_.spec().name, current_->number, launch,
                                                                   current_->kernels, current_->failure)});
    folder_->count(folder);
}

void LaunchReporter::announce(End how, RunResult result, const std::vector<ReportedFinding>& fresh) {
    const bool has_hung = result.status == RunResult::Status::Hang;
    const bool stops = how == End::Deadlock || how == End::CycleLimit || how == End::Unmodelled ||
                       (settings_.stops_on_error && result.status != RunResult::Status::Pass);
    if (!stops && !has_hung) {
        result.findings = fresh;
        std::erase_if(result.findings, std::not_fn(is_surprise));
        if (result.findings.empty() || settings_.is_quiet) {
            return;
        }
    }
    const bool is_captured = std::ranges::count(result.files, kCapturedJobName) != 0;
    std::string text = fmt::format("{}\n\n{}", current_->title(),
                                   how == End::Unmodelled ? "not modelled: " + current_->failure + "\n\n" : "");
    std::string hints =
        is_captured ? "" : fmt::format("TILESIM_CAPTURE={} saves this launch as a job.\n", current_->number);
    if (std::ranges::any_of(current_->codes, [](const auto& code) { return code->lacks_source_lines(); })) {
        hints += "TT_METAL_RISCV_DEBUG_INFO=1 makes tt-metal compile kernels with source lines.\n";
    }
    if (!current_->folder.empty()) {  // a test runner may swallow what we print
        try {
            write_atomically(current_->folder / "report.txt", {text, summary(result, current_->folder, false), hints});
        } catch (const InputError& error) {
            tell(error.what());
        }
    }
    text += summary(result, current_->folder, isatty(STDERR_FILENO) != 0) + hints;
    if (stops) {
        throw CardError(how == End::Unmodelled ? CardError::Fault::Simulator : CardError::Fault::Kernel, said(text));
    }
    tell(text);
}

void LaunchReporter::finish() {
    if (!log_ || launches_ == 0) {
        return;
    }
    if (timeline_) {
        timeline_->finish();
    }
    std::string text = log_->finish(chip_.spec().name);
    text += settings_.traced.any() && !has_traced_
                ? "\n  TILESIM_TRACE_LAUNCHES and TILESIM_TRACE_CORES chose no launch"
                : "";
    text += settings_.captured.any() && !has_captured_ ? "\n  TILESIM_CAPTURE chose no launch" : "";
    if (!settings_.is_quiet) {
        tell(text);
    }
}

}  // namespace tilesim
