#pragma once

#include <deque>
#include <map>

#include "sim/diff/trace_diff.h"

namespace tilesim {

struct DataWrite {
    enum class Space : uint8_t { Dst, SrcA, SrcB, Lreg };

    bool operator==(const DataWrite&) const = default;

    Space space;
    bool valid;
    bool is_flags;  // it changes the valid flags of `count` rows, and no values
    uint32_t index;
    uint32_t count;
    TraceValues values;
};

struct LaneSetting {
    // A core's stores and other threads' instructions land at places in a lane that depend on timing.
    enum class Writer : uint8_t { OwnInstruction, OwnStore, Other };

    std::string value;
    Writer writer = Writer::Other;
    TraceSite site;
};

// One instruction of a lane, with all that it does, however much later that lands.
struct LaneStep {
    TraceSite site;
    uint64_t serial = 0;
    uint64_t key = 0;           // equal for instructions that are the same
    uint64_t mnemonic_key = 0;  // equal for those that differ in operands at most
    bool uses_settings = false;
    std::map<std::string, LaneSetting> settings;  // its own, and all that changed since the step before
    std::vector<DataWrite> writes;
};

// Reads one lane of a checked trace, a bounded way ahead.
class StepReader {
public:
    StepReader(TraceReader reader, const std::string& lane, bool across_chips);

    // Reads on until `wanted` steps are complete or the trace ends, and returns how many of them there are.
    size_t fill(size_t wanted);
    bool has_more_than(size_t count) const { return !has_ended_ || steps.size() > count; }
    LaneStep take();

    std::deque<LaneStep> steps;
    std::map<std::string, LaneSetting> trailing;  // changed since the latest step

private:
    void add(const TraceEvent& event);
    LaneStep& start_step(const TraceEvent& event, std::string_view text);
    LaneStep* step_with(uint64_t serial);

    TraceReader reader_;
    std::string lane_;
    bool across_chips_;
    std::map<uint64_t, TraceSite> skipped_;  // by serial, the latest instructions that have no counterpart
    size_t writes_held_ = 0;
    bool has_ended_ = false;
};

}  // namespace tilesim
