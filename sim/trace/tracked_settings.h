#pragma once

#include "models/state/config.h"
#include "models/state/dst.h"

namespace tilesim {

// How the math thread addresses Dst.
bool math_sees_wide_dst(const Config& config, uint32_t debug_features);
DstLayout math_dst_layout(Config& config);

// The configuration and the debug feature register, as the events so far have left them.
class TrackedSettings {
public:
    explicit TrackedSettings(const ChipSpec& chip) : config_(chip, no_events_) {}

    void on(const ConfigWritten& event);
    void on(const DebugFeaturesWritten& event) { debug_features_ = event.after; }

    const Config& config() const { return config_; }

    bool dst_is_wide() const { return math_sees_wide_dst(config_, debug_features_); }
    DstLayout dst_layout() { return math_dst_layout(config_); }

private:
    EventStream no_events_;
    Config config_;
    uint32_t debug_features_ = 0;
};

}  // namespace tilesim
