#pragma once

#include <filesystem>
#include <memory>

#include "models/spec/chip_spec.h"
#include "sim/trace/trace_writers.h"

namespace tilesim {

// Writes one file format. It sees the state at the start of the cycle range, as events, and then the range's events.
// Engines' and cores' events are not in cycle order, and it gets them all.
class TraceFormat : public Observer {
public:
    // The events so far restored the state. The run's own follow.
    virtual void start() = 0;
    virtual void forget_sources() = 0;
    virtual void finish(Cycle last_cycle, const RunSummary& summary) = 0;
};

class PerfettoFile;

struct TraceSetup {
    std::filesystem::path file(const char* name) const {
        return folder / trace_file_name(name, has_neighbours ? std::optional(worker) : std::nullopt);
    }

    TraceOptions options;
    std::filesystem::path folder;
    SourceFinder find_source;
    const ChipSpec& chip;
    Coordinate worker = chip.worker;
    bool has_neighbours = false;
    std::shared_ptr<PerfettoFile> perfetto;  // that they share
};

std::vector<std::unique_ptr<TraceWriter>> make_trace_writers(const TraceSetup& setup);

std::unique_ptr<TraceFormat> make_json_format(const TraceSetup& setup);
std::unique_ptr<TraceFormat> make_vcd_format(const TraceSetup& setup);
std::unique_ptr<TraceFormat> make_perfetto_format(const TraceSetup& setup);
std::unique_ptr<TraceFormat> make_html_format(const TraceSetup& setup);

}  // namespace tilesim
