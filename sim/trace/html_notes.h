// What the page needs besides events, as JSON.
#pragma once

#include <string>
#include <vector>

#include "models/spec/rules.h"
#include "sim/trace/trace_format.h"

namespace tilesim {

// The page's version, and the names and tables that records refer to by number.
std::string page_header(const TraceSetup& setup, const std::vector<std::string>& tracks);
std::string page_rule(const RuleInfo& rule);
std::string page_zone(unsigned track, const RunSummary::Zone& zone, Cycle first_cycle);
std::string page_summary(const RunSummary& summary, Cycle cycles);

}  // namespace tilesim
