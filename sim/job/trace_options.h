#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/spec/basics.h"

namespace tilesim {

// Rows of the register files, as programs number them. A Src row stands for that row of both banks.
struct WatchedRows {
    std::bitset<1024> dst;
    std::array<std::bitset<64>, 2> src;
};

// What to trace. Each setter takes one item as a user types it, and throws std::invalid_argument with the cause.
struct TraceOptions {
    bool vcd = false;
    bool json = false;
    bool perfetto = false;
    bool html = false;
    Cycle first_cycle = 0;
    Cycle last_cycle = kNever;           // inclusive
    std::vector<std::string> units;      // empty for all
    std::optional<WatchedRows> watched;  // by default, every row that the run writes
    std::vector<Coordinate> workers;     // those of several that are traced in full; the default is the first

    void add_format(std::string_view name);   // "vcd", "json", "perfetto" or "html"
    void set_cycles(std::string_view range);  // "100:200", "100:" or ":200"
    void add_unit(std::string_view name);     // "math", "packer", "noc"...
    void add_watch(std::string_view rows);    // "dst:0-15", "srca:3", "srcb" or "none"

    bool any() const { return vcd || json || perfetto || html; }
    // The files that these options give for a run on these workers, by name.
    std::vector<std::string> file_names(const std::vector<Coordinate>& running) const;
};

constexpr const char* kVcdFileName = "trace.vcd";
constexpr const char* kLayoutFileName = "trace.gtkw";
constexpr const char* kJsonFileName = "trace.jsonl";
constexpr const char* kPerfettoFileName = "perfetto.json";
constexpr const char* kHtmlFileName = "trace.html";

// Such as "trace.1-2.vcd", for one of several workers.
std::string trace_file_name(std::string_view name, std::optional<Coordinate> worker);
bool is_trace_file_name(std::string_view name);

}  // namespace tilesim
