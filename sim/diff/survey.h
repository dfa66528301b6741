#pragma once

#include <map>
#include <set>

#include "sim/diff/trace_diff.h"

namespace tilesim {

// A lane is a sequence whose order owes nothing to timing: a thread's instructions, or a core's stores to Dst.
std::string_view lane_of(const TraceEvent& event);
bool writes_data(const TraceEvent& event);

// The names and new values of the settings that an event changes.
std::vector<std::pair<std::string, std::string>> settings_changed_by(const TraceEvent& event);
bool is_l1_address(std::string_view setting);

// What one pass over a whole trace tells. It also checks every line.
struct Survey {
    struct Wait {
        std::string reason;
        TraceSite site;
    };

    explicit Survey(TraceReader reader);

    TraceHeader header;
    std::set<std::string, std::less<>> lanes;
    std::map<std::string, FindingGroup> findings;
    std::map<std::string, uint64_t> histories;  // for each setting, a hash of the values that it takes, in order
    std::map<std::string, Wait> waits;          // by thread, at the end
};

}  // namespace tilesim
