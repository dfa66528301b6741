#pragma once

#include <array>
#include <map>
#include <optional>
#include <tuple>

#include "models/events/observer.h"
#include "models/state/dst.h"
#include "models/state/src.h"

namespace tilesim {

// Keeps the latest value of everything that events change, to tell it to an observer that joins a run late.
class StateRecorder final : public Observer {
public:
    using Observer::on;
    void on(const InstructionIssued& event) override;
    void on(const ThreadStalled& event) override;
    void on(const DstWritten& event) override;
    void on(const DstFlagsWritten& event) override;
    void on(const SrcWritten& event) override;
    void on(const LregWritten& event) override;
    void on(const BankChanged& event) override;
    void on(const ConfigWritten& event) override;
    void on(const GprWritten& event) override;
    void on(const SemaphoreChanged& event) override;
    void on(const DebugFeaturesWritten& event) override;

    // Gives all that differs from the state at reset as writes by the host in `cycle`.
    void replay(Observer& observer, Cycle cycle) const;

private:
    struct HeldThread {
        Stall reason;
        std::optional<Issue> waiting;
    };

    std::array<std::optional<HeldThread>, kThreadCount> stalls_;
    std::array<std::optional<Row>, Dst::kRows> dst_rows_;
    std::array<bool, Dst::kRows> dst_invalid_{};
    std::array<std::optional<WideRow>, 2 * 2 * SrcBank::kRows> src_rows_;
    std::map<uint32_t, std::array<uint32_t, 32>> lregs_;
    // The causes in these events dangle, and replay() replaces them.
    std::map<std::pair<Src, uint32_t>, BankChanged> banks_;
    std::map<std::tuple<bool, uint32_t, uint32_t>, ConfigWritten> config_;
    std::map<std::pair<uint32_t, uint32_t>, GprWritten> gprs_;
    std::map<uint32_t, SemaphoreChanged> semaphores_;
    uint32_t debug_features_ = 0;
};

}  // namespace tilesim
