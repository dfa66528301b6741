#pragma once

#include "sim/diff/data_comparison.h"
#include "sim/diff/survey.h"

namespace tilesim {

struct LaneDiff {
    ThreadAlignment alignment;
    std::optional<Difference> instruction;
    std::map<std::string, Difference> settings;
    FirstDifferences data;
    FirstDifferences dst;
};

LaneDiff compare_lane(const std::string& lane, const Both<TraceOpener>& traces, const Both<Survey>& surveys);

}  // namespace tilesim
