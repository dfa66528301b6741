#include "sim/device/launch_recording.h"

#include <algorithm>

#include "sim/device/worker_view.h"
#include "sim/job/files.h"

namespace tilesim {

LaunchRecording::LaunchRecording(Chip& chip, const CardSettings& settings, const LaunchRecord& launch,
                                 const std::filesystem::path& folder, Choice choice)
    : chip_(chip), choice_(choice) {
    if (choice.captures) {
        capture_.emplace(chip, chip.spec());
    }
    if (!choice.traces) {
        return;
    }
    std::ranges::transform(launch.workers, std::back_inserter(traced_), &LaunchRecord::Worker::place);
    std::ranges::sort(traced_, RowByRow());
    TraceOptions options = settings.trace;
    options.first_cycle += launch.start;
    options.last_cycle = std::min(kNever, options.last_cycle + launch.start);
    std::ranges::copy_if(settings.traced_cores, std::back_inserter(options.workers),
                         [this](Coordinate place) { return std::ranges::count(traced_, place) != 0; });
    if (options.workers.empty() && !settings.traced_cores.empty()) {  // none of them takes part
        options.vcd = options.json = options.html = false;
    }
    if (options.any()) {
        create_folder(folder);
        trace_.emplace(options, folder, chip.spec(), traced_);
    }
}

LaunchRecording::~LaunchRecording() {
    for (const auto& [worker, observer] : attached_) {
        WorkerView(chip_, worker).detach(*observer);
    }
}

void LaunchRecording::attach(Coordinate worker, Observer& observer) {
    chip_.attach(worker, observer);
    attached_.emplace_back(worker, &observer);
}

void LaunchRecording::add(const LaunchRecord::Worker& worker, const std::string& name,
                          const std::shared_ptr<const WorkerCode>& code, const BufferTable& table) {
    if (capture_) {
        capture_->add(worker, code, table);
    }
    if (choice_.measures_engines) {
        attach(worker.place, engines_.emplace_back());
    }
    if (is_tracing() && std::ranges::count(traced_, worker.place) != 0) {
        trace_->begin(worker.place, name, worker.start,
                      [code](Core core, uint32_t pc) { return code->sources.find(core, pc); });
        for (Observer* observer : trace_->observers_of(worker.place)) {
            attach(worker.place, *observer);
        }
    }
}

void LaunchRecording::cut_traces() {
    if (!trace_) {
        return;
    }
    cut_at_ = chip_.now();
    for (const Coordinate worker : traced_) {
        for (const Observer* observer : trace_->observers_of(worker)) {
            WorkerView(chip_, worker).detach(*observer);
        }
    }
}

void LaunchRecording::finish_traces(const LaunchRecord& launch, const RunSummary& summary) {
    if (!trace_) {
        return;
    }
    for (const LaunchRecord::Worker& worker : launch.workers) {
        if (std::ranges::count(traced_, worker.place) != 0) {
            trace_->end(worker.place, std::min(worker.end.value_or(launch.end), cut_at_.value_or(kNever)));
        }
    }
    trace_->finish(summary);
}

}  // namespace tilesim
