#pragma once

#include <set>
#include <utility>

#include "models/events/observer.h"
#include "models/spec/chip_spec.h"
#include "sim/run/result.h"
#include "sim/trace/trace_file.h"

namespace tilesim {

constexpr const char* kTimelineFileName = "timeline.json";

// When each engine of one worker first and last had work in a launch, and for how long.
class EngineUse : public Observer {
public:
    struct Use {
        Cycle from = 0;
        Cycle until = 0;
        Cycle busy = 0;
    };

    Interests interests() const override { return interest::kIssues; }
    using Observer::on;
    void on(const EngineOccupied& event) override {
        Use& use = uses[static_cast<unsigned>(event.engine)];
        use = {use.busy == 0 ? event.from : use.from, event.until, use.busy + event.until - event.from};
    }

    std::array<Use, kEngineCount> uses{};
};

// A whole program for Perfetto. Its size depends on the launches and their cores, and not on their length.
class Timeline {
public:
    Timeline(const std::filesystem::path& folder, const ChipSpec& chip);

    void add_launch(const std::string& name, Cycle from, Cycle until, const RunResult& result);
    void add_worker(Coordinate place, const std::string& name, Cycle from, Cycle until, const EngineUse& engines);
    uint64_t take_bytes() { return std::exchange(bytes_, 0); }  // written since the last call
    void finish();

private:
    void add_span(unsigned process, unsigned track, std::string_view name, Cycle from, Cycle until,
                  const std::string& arguments);
    void name_track(unsigned process, std::string_view process_name, unsigned track, std::string_view name);
    void write(const std::string& event);

    TraceFile file_;
    std::set<unsigned> named_;
    uint64_t bytes_ = 0;
};

}  // namespace tilesim
