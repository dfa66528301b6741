#pragma once

#include <deque>

#include "sim/device/capture.h"
#include "sim/device/settings.h"
#include "sim/device/timeline.h"
#include "sim/run/stage.h"
#include "sim/trace/chip_trace.h"

namespace tilesim {

// The observers that the settings ask for, attached to the workers of one launch for as long as it lasts.
class LaunchRecording {
public:
    struct Choice {
        bool traces = false;
        bool captures = false;
        bool measures_engines = false;
    };

    // Creates the folder if there are traces. Throws InputError.
    LaunchRecording(Chip& chip, const CardSettings& settings, const LaunchRecord& launch,
                    const std::filesystem::path& folder, Choice choice);
    LaunchRecording(const LaunchRecording&) = delete;
    LaunchRecording& operator=(const LaunchRecording&) = delete;
    ~LaunchRecording();

    void add(const LaunchRecord::Worker& worker, const std::string& name, const std::shared_ptr<const WorkerCode>& code,
             const BufferTable& table);

    // The traces keep what they have, and take no more.
    void cut_traces();
    bool is_tracing() const { return trace_ && !cut_at_; }

    // Throws InputError.
    void finish_traces(const LaunchRecord& launch, const RunSummary& summary);
    bool has_traces() const { return trace_.has_value(); }
    Capture* capture() { return capture_ ? &*capture_ : nullptr; }
    const EngineUse* engines_of(size_t worker) const { return worker < engines_.size() ? &engines_[worker] : nullptr; }

private:
    void attach(Coordinate worker, Observer& observer);

    Chip& chip_;
    Choice choice_;
    std::vector<Coordinate> traced_;  // workers that join later have no traces
    std::optional<ChipTrace> trace_;
    std::optional<Cycle> cut_at_;
    std::optional<Capture> capture_;
    std::deque<EngineUse> engines_;
    std::vector<std::pair<Coordinate, const Observer*>> attached_;
};

}  // namespace tilesim
