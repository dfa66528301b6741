#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/trace_reader/trace_reader.h"

namespace tilesim {

// One of something for each of the two traces.
template <typename Value>
using Both = std::array<Value, 2>;

// A Tensix instruction, or a core's store, in one trace.
struct TraceSite {
    uint64_t cycle = 0;
    std::string thread;  // empty for state from before the trace
    std::string text;
    std::string api_call;
    std::string source;

    static TraceSite of(const TraceEvent& event);
    std::string_view mnemonic() const { return std::string_view(text).substr(0, text.find(' ')); }
};

struct Difference {
    std::string what;
    Both<std::string> values;
    Both<std::optional<TraceSite>> sites;  // where each run got its value, if it did anywhere

    uint64_t cycle() const { return sites[0] ? sites[0]->cycle : sites[1] ? sites[1]->cycle : 0; }
};

// Every occurrence of one rule at one kind of instruction of one thread.
struct FindingGroup {
    std::string rule;
    std::string severity;
    std::string message;
    TraceSite first;
    uint64_t count = 0;
};

struct ThreadAlignment {
    std::string thread;
    uint64_t paired = 0;
    Both<uint64_t> alone{};
};

// Each list is in order of cycles.
struct TraceDiff {
    Both<TraceHeader> headers;
    std::vector<ThreadAlignment> threads;
    std::vector<Difference> instructions;  // the first of each thread
    std::vector<Difference> settings;      // the first of each setting
    std::vector<Difference> addresses;     // the same, for the L1 addresses that are left out of `settings`
    // The first between paired instructions, after the first by an instruction of one run alone if that is earlier.
    std::vector<Difference> data;
    std::vector<Difference> dst;
    std::vector<Difference> endings;           // threads that are left waiting
    Both<std::vector<FindingGroup>> findings;  // those that the other run lacks

    bool differs() const;
};

// Each trace is opened once for each thread and once more, from several host threads.
using TraceOpener = std::function<TraceReader()>;

// Throws InputError.
TraceDiff diff_traces(const Both<TraceOpener>& traces, bool compares_addresses = false);

}  // namespace tilesim
