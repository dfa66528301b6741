#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <string_view>

#include "models/spec/basics.h"
#include "sim/trace/trace_file.h"

namespace tilesim {

// Makes any text one VCD token, with the octal escapes that GTKWave reads. Empty text becomes a dash.
std::string vcd_text(std::string_view text);

struct VcdSignal {
    std::string scope;  // below the top one
    std::string name;
    unsigned width;  // in bits, or 0 for text
    std::string code;
    std::string initial;
    std::string value;

    // As a viewer knows it.
    std::string full_name() const;
};

// A value change dump, with one nanosecond a cycle. Signals can be added at any time, because the changes are spooled
// and the declarations are put before them at the end.
class VcdFile {
public:
    VcdFile(const std::filesystem::path& path, Cycle first_cycle);

    VcdSignal& add_text(std::string scope, std::string name, std::string_view token = "-");
    VcdSignal& add_number(std::string scope, std::string name, unsigned width);

    // A null signal is one that is left out of the trace.
    void set_text(VcdSignal* signal, std::string_view token);
    void set_number(VcdSignal* signal, uint32_t value);

    Cycle now() const { return now_; }
    void advance(Cycle cycle) { now_ = cycle; }

    // Throws InputError.
    void finish(Cycle last_cycle);

private:
    VcdSignal& add(std::string scope, std::string name, unsigned width, std::string_view value);
    void declare_signals(TraceFile& file) const;

    std::filesystem::path path_;
    TraceFile changes_;
    std::deque<VcdSignal> signals_;
    Cycle first_cycle_;
    Cycle now_;
    Cycle stamped_;
};

}  // namespace tilesim
