#include "models/frontend/delaying_unit.h"

namespace tilesim {

Dispatch DelayingUnit::present(const Issue& issue) {
    if (issue.serial != asked_for_) {
        asked_for_ = issue.serial;
        held_until_ = issue.cycle + delays_.before_issue(issue);
    }
    return issue.cycle < held_until_ ? Dispatch::retry_at(held_until_, Stall::WaitGateLag) : unit_.present(issue);
}

}  // namespace tilesim
