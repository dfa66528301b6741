#include "sim/run/checks/page_ledger.h"

#include <fmt/format.h>

#include "sim/job/counts.h"
#include "sim/run/page_counters.h"

namespace tilesim {

void PageLedger::on_begin() {
    const LaunchPlan& plan = launch().stage->plan;
    accounts_ = {};
    const firmware::CounterRegisters registers = kCounterRegisters[launch().chip->arch];
    first_counter_ = firmware::stream_word(plan.buffer_stream, registers.popped);
    to_pushes_ = firmware::stream_word(plan.buffer_stream, registers.pushed) - first_counter_;
    buffers_ = plan.has_circular_buffers ? accounts_.size() : 0;
    for (const L1Buffer& place : plan.l1_buffers) {
        accounts_[place.buffer->cb].pages = place.buffer->pages;
    }
}

void PageLedger::on(const StreamWritten& event) {
    const std::optional<Counter> counter = counter_at(event.address);
    if (!counter) {
        return;
    }
    Account& account = accounts_[counter->cb];
    Tally& tally = counter->counts_pushes ? account.pushed : account.popped;
    const uint16_t pages = event.value - tally.count;
    if (pages == 0) {
        return;
    }
    if (event.value == 0 && pages > account.pages && !launch().stage->plan.has_firmware) [[unlikely]] {
        account = {.pages = account.pages};  // tt-metal's firmware clears the counts for the next launch
        return;
    }
    tally = {event.cycle, event.cause.origin, tally.count + pages};
    if (counter->counts_pushes ? tally.count > account.popped.count + account.pages
                               : tally.count > account.pushed.count) [[unlikely]] {
        report_overrun(event, *counter);
    }
}

[[gnu::noinline]] void PageLedger::report_overrun(const StreamWritten& event, Counter counter) {
    const Account& account = accounts_[counter.cb];
    const uint64_t pushed = account.pushed.count;
    const uint64_t popped = account.popped.count;
    const std::string name = launch().name_of_cb(counter.cb);
    std::string detail = counter.counts_pushes ? fmt::format("This push puts {} in {}, which holds {}.",
                                                             counted(pushed - popped, "page"), name, account.pages)
                                               : fmt::format("With this pop, {} has had {} popped and {} pushed.", name,
                                                             counted(popped, "page"), fmt::group_digits(pushed));
    if (pushed >> 16 != popped >> 16) {
        detail += fmt::format(" One 16-bit count has wrapped and the other has not: {:#06x} pushed, {:#06x} popped.",
                              pushed & UINT16_MAX, popped & UINT16_MAX);
    }
    report({event.cycle, event.cause}, Rule::BufferOverrun, detail);
}

}  // namespace tilesim
