#pragma once

#include <memory>

#include "models/chip/chip.h"
#include "sim/run/checks/page_ledger.h"
#include "sim/run/checks/semaphore_waits.h"

namespace tilesim {

// Whether only Checks::All finds the rule with this id.
bool needs_all_checks(std::string_view rule);

// The checks of one tile. They pass what they find to `findings`.
class StateChecks {
public:
    // Checks::Auto counts as Checks::Quick.
    StateChecks(Checks level, bool has_several_launches, Observer& findings);

    void attach_to(Chip& chip, Coordinate worker);
    void begin(const Launch& launch);
    void rest(const Launch& launch);
    void end(const SyncState& sync);

    const PageLedger& ledger() const { return *ledger_; }
    // They stay at zero unless all checks run.
    const SemaphoreWaits& semaphore_waits() const { return semaphore_waits_; }

private:
    Observer unheard_;
    std::vector<std::unique_ptr<Check>> checks_;
    const PageLedger* ledger_;
    SemaphoreWaits semaphore_waits_{unheard_};
    Checks level_;
};

}  // namespace tilesim
