// The words of one worker's hang report.
#pragma once

#include "sim/run/hang/wait_chain.h"

namespace tilesim {

// Fills in the result's hang_message, hang_advice and hang_chain.
void add_hang_cause(const Standstill& tile, Device::Progress end, RunResult& result);
// The last two alone.
void add_root(const std::vector<Link>& root, const Standstill& tile, RunResult& result);

std::string sentence_of(const std::vector<Link>& root, const Standstill& tile);
ReportedWait describe_wait(const Wait& wait, const Standstill& tile);
ReportedWait describe_act(const std::string& act, const Tally& tally, const Standstill& tile);

}  // namespace tilesim
