#include "sim/run/hang/loop_watch.h"

#include <algorithm>
#include <utility>

#include "firmware/console.h"
#include "firmware/launch_message.h"
#include "models/events/unmodelled.h"
#include "models/frontend/thread_registers.h"
#include "models/noc/noc_interface.h"
#include "models/riscv/riscv_core.h"
#include "sim/run/code_image.h"

namespace tilesim {

namespace {

constexpr uint32_t kStreamsEnd = 0xFFB80000;
constexpr uint32_t kMailboxHasWord = 4;

bool is_awake(const Wait& wait) { return !wait.registers.empty(); }

}  // namespace

void LoopWatch::begin(const Launch& launch, Cycle first_search) {
    launch_ = launch;
    next_search_ = first_search;
}

bool LoopWatch::finds_runaway() {
    if (runaway_ || chip_.now() >= next_search_) {
        next_search_ = 2 * chip_.now();
        runaway_ = find_runaway(chip_.waits(worker()));
    }
    return runaway_.has_value();
}

std::optional<uint32_t> LoopWatch::steady_word(Core core, uint32_t address) {
    if (const uint32_t index = (address - SyncState::kSemaphoreAddress) / 4; index < sync_.semaphores.size()) {
        return sync_.semaphores[index].value;
    }
    if (SyncState::is_mailbox(address) && (address & kMailboxHasWord) != 0 && core != Core::Ncrisc) {
        const uint32_t sender = (address - SyncState::kMailboxAddress) / SyncState::kMailboxBytes;
        return sync_.unread[sender][static_cast<unsigned>(core)] != 0;
    }
    if (address >= launch_.chip->l1_bytes && (address < NocInterface::kAddress || address >= kStreamsEnd)) {
        return std::nullopt;
    }
    try {
        return read_value<uint32_t>(*this, launch_.stage->plan.worker, address);
    } catch (const Unmodelled&) {  // the core has yet to come to that load
        return std::nullopt;
    }
}

Surroundings LoopWatch::surroundings_of(Core core) {
    const ChipSpec& chip = *launch_.chip;
    const auto is_local = [&chip, core](uint32_t address) {
        return address - RiscvCore::kLocalRamAddress < chip.core(core).local_ram_bytes;
    };
    return {.own_word =
                [=, this, &chip](uint32_t address) {
                    const Coordinate tile = launch_.stage->plan.worker;
                    address = image_address(launch_.stage->programs, address);
                    return is_local(address)         ? read_value<uint32_t>(*this, tile,
                                                                    address - RiscvCore::kLocalRamAddress +
                                                                        chip.core(core).local_ram_window)
                           : address < chip.l1_bytes ? read_value<uint32_t>(*this, tile, address & ~3U)
                                                     : ~0U;  // no instruction
                },
            .is_local = is_local,
            .shared_word = [this, core](uint32_t address) { return steady_word(core, address); },
            .is_harmless = [](uint32_t, bool) { return true; }};
}

bool LoopWatch::signals_the_end(uint32_t address) const {
    const LaunchPlan& plan = launch_.stage->plan;
    const bool is_console = address >= firmware::console_address && address < firmware::ring_address(kCoreCount);
    return std::ranges::count(plan.done, address, &WordValue::address) != 0 || (plan.has_console && is_console);
}

// Each core's proof takes for granted what the others leave alone, so it is repeated until that no longer shrinks.
bool LoopWatch::is_deadlocked() {
    sync_ = chip_.sync_state(worker());
    const std::vector<Wait> waits = chip_.waits(worker());
    if (!sync_.only_cores_are_awake || std::ranges::any_of(waits, &Wait::has_stores_on_the_way)) {
        return false;
    }
    const auto wakes_a_core = [&](uint32_t address) {
        return std::ranges::any_of(waits,
                                   [&](const Wait& wait) { return std::ranges::count(wait.addresses, address); });
    };
    std::set<std::pair<uint32_t, Core>> stores;
    for (size_t before = SIZE_MAX; std::exchange(before, stores.size()) != stores.size();) {
        for (const Wait& wait : waits) {
            if (!is_awake(wait)) {
                continue;
            }
            const Core core = wait.origin.core;
            Surroundings surroundings = surroundings_of(core);
            surroundings.shared_word = [&](uint32_t address) {
                const bool changes = std::ranges::any_of(
                    stores, [&](const auto& store) { return store.first == address && store.second != core; });
                return changes ? std::nullopt : steady_word(core, address);
            };
            surroundings.is_harmless = [&](uint32_t address, bool is_store) {
                return is_store
                           ? address < launch_.chip->l1_bytes && !signals_the_end(address) && !wakes_a_core(address)
                           : address != ThreadRegisters::kSyncAddress &&
                                 (!SyncState::is_mailbox(address) || (address & kMailboxHasWord) != 0);
            };
            const std::optional<std::set<uint32_t>> stored = prove_endless(wait, surroundings);
            if (!stored) {
                return false;
            }
            for (const uint32_t address : *stored) {
                stores.emplace(address, core);
            }
        }
    }
    return true;
}

// Only under our firmware is it known which cores must finish.
std::optional<Core> LoopWatch::find_runaway(const std::vector<Wait>& waits) {
    for (const Wait& wait : launch_.stage->plan.has_firmware ? waits : std::vector<Wait>()) {
        const Core core = wait.origin.core;
        if (!is_awake(wait) || (core == Core::Ncrisc && !launch_.job->kernels[launch_.stage->group].reader)) {
            continue;
        }
        Surroundings surroundings = surroundings_of(core);
        surroundings.others_act = true;
        surroundings.shared_word = [](uint32_t) { return std::nullopt; };
        surroundings.is_harmless = [this](uint32_t address, bool is_store) {
            const bool is_stage = firmware::stream_at(address) - firmware::first_stage_stream <= firmware::reader_stage;
            return !is_stage && !(is_store && signals_the_end(address));
        };
        if (prove_endless(wait, surroundings)) {
            return core;
        }
    }
    return std::nullopt;
}

std::vector<Wait> LoopWatch::waits() {
    sync_ = chip_.sync_state(worker());
    std::vector<Wait> waits = chip_.waits(worker());
    for (Wait& wait : waits) {
        if (is_awake(wait) && wait.addresses.empty() && wait.origin.core != runaway_) {
            const PolledWords polled = words_polled_by(wait, surroundings_of(wait.origin.core));
            wait.addresses = polled.addresses;
            wait.origin.pc = polled.addresses.empty() ? wait.origin.pc : polled.pc;
        }
    }
    return waits;
}

}  // namespace tilesim
