#include "sim/trace/trace_writers.h"

#include <stdexcept>

namespace tilesim {

std::vector<std::unique_ptr<TraceWriter>> make_trace_writers(const TraceOptions& options,
                                                             const std::filesystem::path& /*folder*/,
                                                             const SourceFinder& /*find_source*/) {
    if (options.any()) {
        throw std::runtime_error("traces are not available yet");
    }
    return {};
}

}  // namespace tilesim
