#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "models/events/observer.h"
#include "models/spec/chip_spec.h"
#include "sim/job/trace_options.h"
#include "sim/toolchain/source_map.h"
#include "sim/trace/run_summary.h"

namespace tilesim {

// Usually SourceMap::find.
using SourceFinder = std::function<SourceLocation(Core core, uint32_t pc)>;

// Streams a run's events to disk. Its files get their names in finish(); without that call, nothing is left behind.
class TraceWriter : public Observer {
public:
    // Call it before each launch, while the SourceFinder still answers for the programs of the last.
    virtual void forget_sources() = 0;

    // Call it once the run has ended, in whatever way. Throws InputError if anything could not be written.
    virtual void finish(const RunSummary& summary) = 0;
};

// One writer for each format asked for. The folder must exist. Throws InputError.
std::vector<std::unique_ptr<TraceWriter>> make_trace_writers(const TraceOptions& options,
                                                             const std::filesystem::path& folder,
                                                             const SourceFinder& find_source,
                                                             const ChipSpec& chip = blackhole());

}  // namespace tilesim
