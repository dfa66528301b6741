#pragma once

#include "models/state/config.h"
#include "models/state/dst.h"

namespace tilesim {

// The configuration and the debug feature register, as the events so far have left them.
class TrackedSettings {
public:
    explicit TrackedSettings(const ChipSpec& chip) : config_(chip, no_events_) {}

    void on(const ConfigWritten& event);
    void on(const DebugFeaturesWritten& event) { debug_features_ = event.after; }

    const Config& config() const { return config_; }

    // How the math thread addresses Dst.
    bool dst_is_wide() const;
    DstLayout dst_layout();

private:
    EventStream no_events_;
    Config config_;
    uint32_t debug_features_ = 0;
};

}  // namespace tilesim
