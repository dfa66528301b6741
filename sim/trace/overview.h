// A coarse timeline of one worker, small enough to show a whole chip.
#pragma once

#include <array>
#include <functional>

#include "models/events/core_events.h"
#include "sim/trace/trace_writers.h"

namespace tilesim {

// Some spans of one kind that lie close together. One lane's stretches come in order, and only zones overlap.
struct Stretch {
    enum Lane : uint8_t {
        kLaunch,
        kFindings,
        kReads,
        kUnpackers,
        kMatrix,
        kVector,
        kPacker,
        kWrites,
        kFirstWaits,  // by core
        kFirstZones = kFirstWaits + kCoreCount,
        kLanes = kFirstZones + kCoreCount,
    };
    static std::string lane_name(unsigned lane);

    unsigned lane = kLaunch;
    Cycle from = 0;
    Cycle until = 0;
    Cycle busy = 0;  // of those cycles
    uint64_t count = 0;
    uint64_t bytes = 0;
    std::string name;    // of the longest span
    std::string detail;  // its source line, or the other end of its transfer
};

class Overview final : public Observer {
public:
    using Sink = std::function<void(const Stretch&)>;

    // The options and the finder must outlive it.
    Overview(const TraceOptions& options, const SourceFinder& find_source, Sink sink)
        : options_(options), find_source_(find_source), sink_(std::move(sink)) {}

    void begin(const std::string& name, Cycle cycle);
    // With 0, the launch ends at its last event.
    void end(Cycle cycle);
    void add_zone(const RunSummary::Zone& zone);

    Interests interests() const override { return interest::kIssues | interest::kTransfers | interest::kCoreTime; }
    using Observer::on;
    void on(const EngineOccupied& event) override;
    void on(const NocTransferred& event) override;
    void on(const CoreStalled& event) override;
    void on(const Finding& event) override;

private:
    struct Open {
        Stretch stretch;
        Cycle longest = 0;
        Cycle closed = 0;  // stretches in this launch
    };

    // Returns the stretch if this span is now its longest.
    Stretch* extend(unsigned lane, Cycle from, Cycle until, uint64_t bytes = 0);
    void close(Open& open);
    void emit(Stretch stretch) const;

    const TraceOptions& options_;
    const SourceFinder& find_source_;
    Sink sink_;
    std::optional<Stretch> launch_;
    std::array<Open, Stretch::kFirstZones> open_;
    std::vector<std::pair<Rule, uint32_t>> findings_;  // of this launch, with their addresses
};

// What the overview page shows of one worker.
struct OverviewRow {
    void add(const Stretch& stretch) {
        if (stretch.lane < Stretch::kFirstWaits) {
            stretches.push_back(stretch);
        }
    }

    Coordinate worker;
    bool has_page = false;
    std::vector<Stretch> stretches;
};

// Throws InputError.
void write_overview_page(const std::filesystem::path& path, const std::vector<const OverviewRow*>& rows,
                         const RunSummary& summary);

}  // namespace tilesim
