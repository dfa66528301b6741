#pragma once

#include <memory>

#include "sim/job/worker_names.h"
#include "sim/trace/overview.h"
#include "sim/trace/trace_writers.h"

namespace tilesim {

class PerfettoFile;

// The traces of all the workers of a run. One worker has the plain files. Of several, the chosen ones have files of
// their own, and perfetto.json and trace.html give an overview of all.
class ChipTrace {
public:
    // The folder must exist. Throws InputError.
    ChipTrace(const TraceOptions& options, const std::filesystem::path& folder, const ChipSpec& chip,
              const std::vector<Coordinate>& workers);
    ~ChipTrace();

    std::vector<Observer*> observers_of(Coordinate worker);

    // Around each of a worker's launches. The finder must answer until the worker's next launch has begun.
    void begin(Coordinate worker, const std::string& name, Cycle cycle, SourceFinder find_source);
    void end(Coordinate worker, Cycle cycle);

    // Finishes every file that it can. Throws InputError if any could not be written.
    void finish(const RunSummary& summary);

private:
    struct Worker {
        SourceFinder find_source = [](Core, uint32_t) { return SourceLocation(); };
        std::vector<std::unique_ptr<TraceWriter>> writers;
        std::unique_ptr<Overview> overview;
        OverviewRow row;
    };

    void add_overview(Coordinate place, Worker& worker);

    TraceOptions options_;
    std::filesystem::path folder_;
    std::shared_ptr<PerfettoFile> perfetto_;  // that several workers share
    ByWorker<Worker> workers_;
};

}  // namespace tilesim
