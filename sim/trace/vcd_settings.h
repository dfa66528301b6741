#pragma once

#include <vector>

#include "sim/job/trace_units.h"
#include "sim/trace/gtkwave_layout.h"
#include "sim/trace/tracked_settings.h"
#include "sim/trace/vcd_file.h"

namespace tilesim {

// The signals of the configuration fields that decide number formats, and of the debug feature register.
class VcdSettings {
public:
    VcdSettings(VcdFile& file, const ChipSpec& chip, const TraceUnits& units);

    void on(const ConfigWritten& event);
    void on(const DebugFeaturesWritten& event);

    TrackedSettings& tracked() { return tracked_; }

    void add_to(GtkwaveLayout& layout) const;

private:
    struct Shown {
        VcdSignal* signal;
        unsigned thread;  // whose choice of configuration state counts
        FieldPlace place;
        bool per_thread;
    };

    void refresh();

    VcdFile& file_;
    TrackedSettings tracked_;
    std::vector<Shown> shown_;
    std::array<std::bitset<Config::kMaxWords>, 2> words_shown_;  // shared words, then the threads' own
    VcdSignal* fp32_enabled_ = nullptr;
    VcdSignal* debug_register_ = nullptr;
    VcdSignal* debug_bit_11_ = nullptr;
};

}  // namespace tilesim
