#pragma once

#include "models/events/wait.h"
#include "sim/run/checks/check.h"

namespace tilesim {

// Reports what a kernel leaves changed or held when it ends.
class Leftovers : public Check {
public:
    using Check::Check;
    using Check::on;
    Interests interests() const override { return interest::kModes; }
    void on(const ModeChanged& event) override;
    void end(const SyncState& sync) override;

private:
    struct Change {
        Culprit culprit;
        uint32_t value;
    };

    Arch arch() const;
    void on_begin() override;
    void note(unsigned slot, const ModeChanged& event, uint32_t before, uint32_t after, uint32_t usual);
    bool is_set_up(unsigned slot) const;
    void report_held(const Tally& last, const std::string& detail);

    // By place in kModes, and then the debug bit and the constant. Only this kernel's unusual values are here.
    std::vector<std::optional<Change>> changes_;
    std::vector<uint64_t> times_changed_;
    Cycle earlier_kernels_until_ = 0;
    Cycle latest_ = 0;
};

// Such as "semaphore 1 (MATH_PACK)".
std::string name_of_semaphore(unsigned index);

}  // namespace tilesim
