#pragma once

#include "models/events/unmodelled.h"
#include "sim/run/run.h"
#include "sim/trace/run_summary.h"

namespace tilesim {

RunSummary summary_for_traces(const PreparedJob& prepared, const RunResult& result);
RunSummary summary_for_traces(const PreparedJob& prepared, const Unmodelled& error);

}  // namespace tilesim
