#pragma once

#include "models/events/observer.h"
#include "models/spec/chip_spec.h"
#include "sim/analysis/history/history.h"
#include "sim/analysis/history/setters.h"

namespace tilesim {

// Adds a span of one run to a history, which the caller then closes. Outside the span it follows only who sets what.
class Recorder : public Observer {
public:
    // `wake` is a cycle before the span in which the run has a transfer, a change of bank or a write of a setting. With
    // 0 it watches every step from the start.
    Recorder(History& history, const ChipSpec& chip, CycleSpan span = {}, Cycle wake = 0, Coordinate worker = {});

    Interests interests() const override;

    using Observer::on;
    void on(const DataFlow& event) override;
    void after(const DataFlow& event) override;
    void on(const CoreAccessed& event) override;
    void on(const Finding& event) override;
    void on(const ConfigWritten& event) override;
    void on(const DebugFeaturesWritten& event) override;
    void on(const BankChanged& event) override;
    void on(const L1Packed& event) override { is_recording(event.cycle); }
    void on(const NocTransferred& event) override { is_recording(event.cycle); }
    void on(const NocArrived& event) override { is_recording(event.cycle); }

private:
    enum class Phase : uint8_t { Asleep, Awake, Done };

    // Moves on to the phase of this cycle.
    bool is_recording(Cycle cycle);

    History& history_;
    Coordinate worker_;
    uint32_t l1_bytes_;
    CycleSpan span_;
    Cycle wake_;
    Phase phase_;
    Setters setters_;
    std::vector<Step*> open_;  // null for a step outside the span
};

}  // namespace tilesim
