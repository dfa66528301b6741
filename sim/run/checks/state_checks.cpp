#include "sim/run/checks/state_checks.h"

#include <algorithm>

#include "sim/run/checks/leftovers.h"
#include "sim/run/checks/thorough.h"

namespace tilesim {

bool needs_all_checks(std::string_view rule) {
    using enum Rule;
    constexpr std::array kRules{InheritedSetting,  UnwrittenRead, PageNotAwaited,  PageNotReserved,
                                BufferNeverPopped, BufferFormat,  ArgumentPastList};
    return std::ranges::any_of(kRules, [&](Rule each) { return rule_info(each).id == rule; });
}

StateChecks::StateChecks(Checks level, bool has_several_launches, Observer& findings) : level_(level) {
    auto ledger = std::make_unique<PageLedger>(level == Checks::None ? unheard_ : findings);  // a hang report needs it
    ledger_ = ledger.get();
    checks_.push_back(std::move(ledger));
    if (level != Checks::None) {
        checks_.push_back(std::make_unique<Leftovers>(findings));
    }
    if (level == Checks::All) {
        checks_.push_back(check_buffer_use(findings, *ledger_));
        checks_.push_back(check_unwritten_reads(findings));
    }
    if (level == Checks::All && has_several_launches) {
        checks_.push_back(check_inherited_settings(findings));
    }
}

void StateChecks::attach_to(Chip& chip, Coordinate worker) {
    if (level_ == Checks::All) {
        chip.attach(worker, semaphore_waits_);
    }
    for (const auto& check : checks_) {
        chip.attach(worker, *check);
    }
}

void StateChecks::begin(const Launch& launch) {
    for (const auto& check : checks_) {
        check->begin(launch);
    }
}

void StateChecks::rest(const Launch& launch) {
    for (const auto& check : checks_) {
        check->rest(launch);
    }
}

void StateChecks::end(const SyncState& sync) {
    for (const auto& check : checks_) {
        check->end(sync);
    }
}

}  // namespace tilesim
