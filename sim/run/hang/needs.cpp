#include "sim/run/hang/needs.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/job/counts.h"
#include "sim/run/checks/leftovers.h"

namespace tilesim {

namespace {

using Suspicion = Need::Suspicion;

constexpr unsigned kMathPack = 1;
constexpr unsigned kFirstOutputCb = 16;
constexpr unsigned kFirstScratchCb = 24;

// Whoever did it last will do it next. Before anyone has, convention says.
std::optional<Core> actor(const Tally& tally, std::optional<Core> usual) {
    return tally.count != 0 ? tally.origin.core : usual;
}

Need bank_need(unsigned src, bool is_data, const Standstill& tile) {
    const SyncState::Banks& banks = tile.sync.banks[src];
    const SyncState::Banks& others = tile.sync.banks[src ^ 1];
    const bool is_out_of_step = is_data && others.owners[others.matrix_index] == BankOwner::Matrix;
    const std::string name = fmt::format("Src{}", "AB"[src]);
    const std::string counts = fmt::format("{} has had {} and {}. ", name, counted(banks.hand_overs.count, "hand-over"),
                                           counted(banks.releases.count, "release"));
    const std::string cause =
        !is_data ? "Unpack fills more banks than math uses."
        : std::ranges::count(others.owners, BankOwner::Matrix) < 2
            ? "Math uses more banks than unpack fills."
            : fmt::format(
                  "Math uses more banks than unpack fills, or fails to release Src{}, both of whose banks it holds.",
                  "BA"[src]);
    return {.what = fmt::format("a {} {} bank", is_data ? "filled" : "free", name),
            .from = is_data ? actor(banks.hand_overs, Core::Trisc0) : actor(banks.releases, Core::Trisc1),
            .advice = counts + cause +
                      " Check that the operation's init ran, that both threads agree on the number of tiles and of "
                      "faces in a tile, and that no stray CLEARDVALID or SETDVALID moves a bank.",
            .suspicion = is_out_of_step ? Suspicion::NeverDone : Suspicion::Bank,
            .last_acts = {{"last handed over a " + name + " bank", banks.hand_overs},
                          {"last released a " + name + " bank", banks.releases}}};
}

Need semaphore_need(unsigned index, bool needs_post, const Standstill& tile) {
    using enum Core;
    // The vendor's use of each semaphore: who posts, and who gets.
    constexpr std::array<std::pair<Core, Core>, 8> kUsual{{{Trisc1, Trisc2},
                                                           {Trisc1, Trisc2},
                                                           {Trisc0, Trisc1},
                                                           {Trisc0, Trisc2},
                                                           {Trisc2, Trisc0},
                                                           {Trisc0, Trisc0},
                                                           {Trisc0, Trisc1},
                                                           {Trisc1, Trisc0}}};
    const SyncState::Semaphore& semaphore = tile.sync.semaphores[index];
    const std::string name = name_of_semaphore(index);
    const Tally& wanted = needs_post ? semaphore.posts : semaphore.gets;
    Need need{.what = (needs_post ? "a post of " : "a get of ") + name,
              .from = actor(wanted, needs_post ? kUsual[index].first : kUsual[index].second),
              .advice = fmt::format("{} has had {} and {}. ", name, counted(semaphore.posts.count, "post"),
                                    counted(semaphore.gets.count, "get")),
              .suspicion = wanted.count == 0 && (semaphore.posts.count | semaphore.gets.count) != 0
                               ? Suspicion::NeverDone
                               : Suspicion::Signal,
              .last_acts = {{"last posted " + name, semaphore.posts}, {"last got " + name, semaphore.gets}}};
    if (index != kMathPack) {
        need.advice += "Pair each wait with a post, and each post with a get.";
    } else if (needs_post) {
        need.what = "a committed Dst, through " + name + ",";
        need.advice += "Each tile_regs_wait needs a tile_regs_commit before it, and one tile_regs_release after it.";
    } else {
        need.what = "a released Dst, through " + name + ",";
        need.advice += "Each tile_regs_commit needs a tile_regs_release.";
    }
    const SemaphoreWaits::Counts waits = tile.checks.semaphore_waits().counts[index];
    const bool lacks_gets = waits.for_post > semaphore.gets.count + 1;
    if (index == kMathPack && (lacks_gets || waits.for_room > semaphore.posts.count + 1)) {
        need.suspicion = Suspicion::NeverDone;
        need.advice =
            lacks_gets ? fmt::format("A tile_regs_release is missing: pack has waited for Dst {}, and released it {}.",
                                     counted(waits.for_post, "time"), counted(semaphore.gets.count, "time"))
                       : fmt::format("A tile_regs_commit is missing: math has acquired Dst {}, and committed it {}.",
                                     counted(waits.for_room, "time"), counted(semaphore.posts.count, "time"));
    }
    return need;
}

Need thread_semaphore_need(unsigned index, const Standstill& tile) {
    const SyncState::Semaphore& semaphore = tile.sync.semaphores[index];
    if (semaphore.inits.count == 0 && index == kMathPack) {
        return {.what = name_of_semaphore(index) + ", which no SEMINIT has set up",
                .advice = "Call compute_kernel_hw_startup, or an init that includes it, before anything else.",
                .suspicion = Suspicion::NeverDone};
    }
    return semaphore_need(index, semaphore.value == 0, tile);
}

std::string advice_on_pages(const L1Buffer& place, const PageLedger::Account& account) {
    const Buffer& buffer = *place.buffer;
    const uint64_t pushed = account.pushed.count;
    if (pushed - account.popped.count == buffer.pages) {
        return "It is full, so the wait is for more pages than it holds. Pop pages first, or give it more \"pages\".";
    }
    if (buffer.is_input() && place.tiles != 0 && pushed >= place.tiles) {
        return fmt::format("Its whole input of {} has arrived. Check the kernel's counts against the tensor's shape.",
                           counted(place.tiles, "tile"));
    }
    if (pushed == 0) {
        return "Look for a missing cb_push_back, or for a wrong cb index on either side.";
    }
    return (buffer.is_output && place.tiles != 0 ? fmt::format("Its output needs {}. ", counted(place.tiles, "tile"))
                                                 : "") +
           "The producer pushes fewer pages than the consumer waits for, so compare their counts.";
}

std::string advice_on_room(const L1Buffer& place, const PageLedger::Account& account) {
    const Buffer& buffer = *place.buffer;
    if (account.pushed.count == account.popped.count) {
        return "It is empty, so the reservation is for more pages than it holds. Give it more \"pages\".";
    }
    if (buffer.is_output && place.tiles != 0 && account.popped.count >= place.tiles) {
        return fmt::format("Its whole output of {} has left. Check the kernel's counts against the tensor's shape.",
                           counted(place.tiles, "tile"));
    }
    return "Look for a missing cb_pop_front or a count that is too low, or give it more \"pages\".";
}

Need buffer_need(PageLedger::Counter counter, Core waiter, const Standstill& tile) {
    const PageLedger::Account& account = tile.checks.ledger().account(counter.cb);
    const std::string name = tile.launch.name_of_cb(counter.cb);
    const bool needs_pages = counter.counts_pushes;
    Need need{.what = (needs_pages ? "pages in " : "room in ") + name,
              .advice = "Check the cb index, or add the buffer to the job.",
              .suspicion = Suspicion::NeverDone,
              .last_acts = {{"last pushed to " + name, account.pushed}, {"last popped from " + name, account.popped}},
              .cb = counter.cb};
    if (const L1Buffer* place = tile.launch.buffer_in(counter.cb)) {
        const Buffer& buffer = *place->buffer;
        // Where pages may come and go over the NoC, tt-metal's numbering tells who moves them.
        const bool is_guess = tile.has_neighbours || !tile.launch.stage->plan.has_firmware;
        const bool is_fed = buffer.is_input() || (is_guess && waiter != Core::Ncrisc && counter.cb < kFirstOutputCb);
        const bool is_drained = buffer.is_output || (is_guess && counter.cb >= kFirstOutputCb &&
                                                     counter.cb < kFirstScratchCb && waiter != Core::Brisc);
        need.from = needs_pages ? actor(account.pushed, is_fed ? Core::Ncrisc : Core::Trisc2)
                                : actor(account.popped, is_drained ? Core::Brisc : Core::Trisc0);
        need.advice =
            fmt::format("{} has had {} pushed and {} popped, and holds up to {}. ", name,
                        counted(account.pushed.count, "page"), fmt::group_digits(account.popped.count), buffer.pages) +
            (needs_pages ? advice_on_pages(*place, account) : advice_on_room(*place, account));
        const bool is_full = account.pushed.count - account.popped.count == buffer.pages;
        const bool is_empty = account.pushed.count == account.popped.count;
        // Waiting for pages of an empty buffer, or for room in a full one, is ordinary.
        need.suspicion = (needs_pages ? is_full : is_empty) ? Suspicion::NeverDone
                         : needs_pages                      ? Suspicion::Pages
                                                            : Suspicion::Room;
    }
    return need;
}

std::optional<Need> address_need(uint32_t address, const Wait& wait, const Standstill& tile) {
    if (const auto counter = tile.checks.ledger().counter_at(address)) {
        return buffer_need(*counter, wait.origin.core, tile);
    }
    for (uint32_t stage = 0; tile.launch.stage->plan.has_firmware && stage <= firmware::reader_stage; ++stage) {
        if (firmware::stream_at(address) == firmware::first_stage_stream + stage) {
            return Need{
                .what = "the end of the kernel", .from = static_cast<Core>(stage + 1), .is_end_of_kernel = true};
        }
    }
    if (const uint32_t index = (address - SyncState::kSemaphoreAddress) / 4; index < tile.sync.semaphores.size()) {
        return semaphore_need(index, tile.sync.semaphores[index].value == 0, tile);
    }
    if (const uint32_t other = (address - SyncState::kMailboxAddress) / SyncState::kMailboxBytes;
        other < SyncState::kMailboxCores) {
        const bool has_sent = tile.sync.unread[static_cast<unsigned>(wait.origin.core)][other] != 0;
        return Need{.what = has_sent ? "a read or a write of their mailbox" : "a word in its mailbox",
                    .from = static_cast<Core>(other),
                    .advice = "Pair each mailbox read with one write by the core that it names."};
    }
    const std::optional<uint32_t> value = tile.device.steady_word(wait.origin.core, address);
    if (!value) {
        return std::nullopt;
    }
    const bool is_l1 = address < tile.launch.chip->l1_bytes;
    const std::vector<uint32_t>& semaphores = tile.launch.stage->plan.semaphores;
    if (const auto named = std::ranges::find(semaphores, address); named != semaphores.end()) {
        return Need{.what = fmt::format("NoC semaphore {} to change from {}", named - semaphores.begin(), *value),
                    .advice = "No other core runs in this launch, so a signal from one never comes.",
                    .l1_word = address,
                    .is_semaphore = true};
    }
    return Need{.what = fmt::format("{} {:#x} to change from {:#x}", is_l1 ? "L1 word" : "register", address, *value),
                .advice = is_l1 ? "Check who should write this word, and the value that the loop expects. No other "
                                  "tile runs here, so a signal from one never comes."
                                : "Check that each transfer which the loop counts on was started, and on this NoC.",
                .l1_word = is_l1 ? std::optional(address) : std::nullopt};
}

}  // namespace

std::string Standstill::party(Core core) const {
    if (core == Core::Brisc || core == Core::Ncrisc || core == Core::Host) {
        const bool has_role = launch.stage->plan.has_firmware && core != Core::Host;
        return !has_role ? std::string(name_of(core)) : core == Core::Brisc ? "the writer" : "the reader";
    }
    return std::string(thread_name(thread_of(core)));
}

std::vector<Need> needs_of(const Wait& wait, const Standstill& tile) {
    switch (wait.stall) {
        case Stall::SrcAData:
        case Stall::SrcBData: return {bank_need(wait.stall == Stall::SrcAData ? 0 : 1, true, tile)};
        case Stall::SrcASpace:
        case Stall::SrcBSpace: return {bank_need(wait.stall == Stall::SrcASpace ? 0 : 1, false, tile)};
        case Stall::Semaphore: return {thread_semaphore_need(wait.index, tile)};
        case Stall::Mutex: {
            if (wait.index >= tile.sync.mutexes.size() || !tile.sync.mutexes[wait.index].holder) {
                return {{.what = fmt::format("mutex {}, which does not exist", wait.index),
                         .advice = "The mutexes are 0 and 2 to 7."}};
            }
            const Tally& takes = tile.sync.mutexes[wait.index].takes;
            return {{.what = fmt::format("mutex {}", wait.index),
                     .from = takes.origin.core,
                     .advice = "Give each ATGETM an ATRELM, and take mutexes in one order.",
                     .last_acts = {{"took it", takes}}}};
        }
        default: break;
    }
    std::vector<Need> needs;
    for (const uint32_t address : wait.addresses) {
        std::optional<Need> need = address_need(address, wait, tile);
        if (need && std::ranges::count(needs, need->what, &Need::what) == 0) {
            needs.push_back(std::move(*need));
        }
    }
    // A loop may also load its limit from L1.
    std::stable_partition(needs.begin(), needs.end(), [](const Need& need) { return need.from || need.is_semaphore; });
    return needs;
}

}  // namespace tilesim
