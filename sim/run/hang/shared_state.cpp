#include "sim/run/hang/shared_state.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/job/counts.h"
#include "sim/run/checks/leftovers.h"

namespace tilesim {

namespace {

ReportedWait describe_buffer(const L1Buffer& place, const PageLedger::Account& account) {
    const Buffer& buffer = *place.buffer;
    const uint64_t held = account.pushed.count - account.popped.count;
    std::string what = fmt::format("cb {} is {}: {} pushed, {} popped; it holds up to {}", buffer.cb,
                                   held == 0              ? "empty"
                                   : held == buffer.pages ? "full"
                                   : held < buffer.pages  ? "part full"
                                                          : "overrun",
                                   account.pushed.count, account.popped.count, buffer.pages);
    if (place.tiles != 0) {
        what +=
            fmt::format("; its {} {}", buffer.is_output ? "output needs" : "input has", counted(place.tiles, "tile"));
    }
    return {"buffer " + buffer.name, what};
}

void describe_sync(const SyncState& sync, std::vector<ReportedWait>& entries) {
    for (unsigned src = 0; src < sync.banks.size(); ++src) {
        if (const SyncState::Banks& banks = sync.banks[src]; (banks.hand_overs.count | banks.releases.count) != 0) {
            entries.push_back(
                {fmt::format("Src{}", "AB"[src]),
                 fmt::format("has {} of 2 banks with the matrix unit, after {} and {}",
                             std::ranges::count(banks.owners, BankOwner::Matrix),
                             counted(banks.hand_overs.count, "hand-over"), counted(banks.releases.count, "release"))});
        }
    }
    for (unsigned index = 0; index < sync.semaphores.size(); ++index) {
        if (const auto& semaphore = sync.semaphores[index]; (semaphore.value | semaphore.posts.count) != 0) {
            const std::string name = name_of_semaphore(index);
            const size_t label = name.find(" (");
            entries.push_back({name.substr(0, label),
                               fmt::format("holds {}{}, after {} and {}{}", semaphore.value,
                                           semaphore.inits.count == 0 ? "" : fmt::format(" of {}", semaphore.maximum),
                                           counted(semaphore.posts.count, "post"), counted(semaphore.gets.count, "get"),
                                           name.substr(label))});
        }
    }
    for (unsigned index = 0; index < sync.mutexes.size(); ++index) {
        if (const std::optional<unsigned> holder = sync.mutexes[index].holder) {
            entries.push_back(
                {fmt::format("mutex {}", index), fmt::format("is held by the {} thread", thread_name(*holder))});
        }
    }
    for (unsigned sender = 0; sender < sync.unread.size(); ++sender) {
        for (unsigned receiver = 0; receiver < sync.unread.size(); ++receiver) {
            if (const unsigned words = sync.unread[sender][receiver]; words != 0) {
                entries.push_back(
                    {"mailbox", fmt::format("from {} to {} holds {}", name_of(static_cast<Core>(sender)),
                                            name_of(static_cast<Core>(receiver)), counted(words, "word"))});
            }
        }
    }
}

}  // namespace

std::vector<ReportedWait> describe_shared_state(const Standstill& tile) {
    std::vector<ReportedWait> entries;
    describe_sync(tile.sync, entries);
    const LaunchPlan& plan = tile.launch.stage->plan;
    if (plan.has_circular_buffers) {
        for (const L1Buffer& place : plan.l1_buffers) {
            entries.push_back(describe_buffer(place, tile.checks.ledger().account(place.buffer->cb)));
        }
    } else if (const WordValue* word = first_pending(tile.device, plan.worker, plan.done)) {
        entries.push_back(
            {"host", fmt::format("waits for {:#x} at {:#x}, which holds {:#x}", word->value, word->address,
                                 read_value<uint32_t>(tile.device, plan.worker, word->address))});
    }
    return entries;
}

}  // namespace tilesim
