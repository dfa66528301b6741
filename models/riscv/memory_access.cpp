// A RiscvCore's loads, and its stores to memory.
#include <fmt/core.h>

#include <cstring>

#include "models/frontend/thread_registers.h"
#include "models/riscv/arithmetic.h"
#include "models/riscv/riscv_core.h"

namespace tilesim {
namespace {

uint32_t word_at(const uint8_t* bytes) {
    uint32_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

void store_in_word(uint8_t* word, unsigned offset, uint32_t value, unsigned bytes) {
    if (bytes != sizeof value) {
        const uint32_t mask = ((1U << 8 * bytes) - 1) << 8 * offset;
        value = (word_at(word) & ~mask) | (value << 8 * offset & mask);
    }
    std::memcpy(word, &value, sizeof value);
}

bool is_aligned(uint32_t address, unsigned bytes) { return (address & (bytes - 1)) == 0; }

}  // namespace

[[gnu::always_inline]] inline uint32_t RiscvCore::aligned(uint32_t address, unsigned bytes) {
    if (!is_aligned(address, bytes)) [[unlikely]] {
        report_misaligned(address, bytes);
    }
    return address & -bytes;
}

inline uint8_t* RiscvCore::local_bytes(uint32_t address) {
    const uint32_t offset = address - kLocalRamAddress;
    return offset < local_ram_bytes_ ? &local_ram_[offset] : nullptr;
}

template <bool Sprints>
[[gnu::always_inline]] inline bool RiscvCore::may_access_l1(uint32_t address, bool is_store) {
    if constexpr (Sprints) {
        return sprint_.admits(cycle_, address, is_store);
    }
    if (!take_turn()) {
        sprint_.note_wait();
        return false;
    }
    return true;
}

// A load that outlasts the retire queue stops the core once that is full. Those cycles are charged here, in advance.
[[gnu::always_inline]] inline RiscvCore::Outcome RiscvCore::loaded(uint32_t value, Cycle latency) {
    lsu_.start_load(cycle_, latency);
    const Cycle beyond_queue = latency - std::min<Cycle>(latency, timing_.retire_queue_entries);
    return {cycle_ + 1 + beyond_queue, value, static_cast<uint16_t>(latency), true};
}

[[gnu::always_inline]] inline bool RiscvCore::falls_asleep(uint32_t word_address, uint32_t word) {
    if (poll_.closes_loop(pc_, x_, {cycle_, retired()}) && sleeps_in_loop()) {
        return true;
    }
    poll_.note_load(word_address, word);
    return false;
}

bool RiscvCore::sleeps_in_loop() {
    const auto present_value = [this](uint32_t address) {
        return address < state_.l1.size() ? word_at(state_.l1.data() + address)
                                          : state_.bus.load({cycle_, address, core_, origin()}).value;
    };
    if (!std::ranges::equal(poll_.addresses(), poll_.values(), {}, present_value)) {
        poll_.restart({cycle_, retired()});
        return false;
    }
    mode_ = Mode::Polling;
    state_.write_watch.watch(core_, poll_.addresses());
    return true;
}

template <bool Sprints>
RiscvCore::Outcome RiscvCore::load_from_l1(uint32_t address, unsigned bytes) {
    wait_until(lsu_.l1_load_from(address & -bytes, bytes, cycle_), CoreStall::StoreQueue);
    if (lsu_.load_from() > cycle_) [[unlikely]] {
        wait_until(lsu_.load_from(), CoreStall::Operand);
        // An open store may have left meanwhile.
        wait_until(lsu_.l1_load_from(address & -bytes, bytes, cycle_), CoreStall::StoreQueue);
    }
    if (!may_access_l1<Sprints>(address, false)) {
        return Outcome::later(cycle_);
    }
    address = aligned(address, bytes);
    const uint32_t word = word_at(state_.l1.data() + (address & ~3U));
    if constexpr (Sprints) {
        if (poll_.closes_loop(pc_, x_, {cycle_, retired()})) {
            return give_up_sprint();
        }
        poll_.note_load(address & ~3U, word);
    } else if (falls_asleep(address & ~3U, word)) {
        return Outcome::later(kNever);
    }
    const uint32_t value = word >> address % 4 * 8;
    trace_access(address, bytes, value, false);
    return loaded(value, lsu_.l1_load_latency(address, cycle_));
}

RiscvCore::Outcome RiscvCore::load(uint32_t address, unsigned bytes) {
    return address < state_.l1.size() ? load_from_l1<false>(address, bytes) : load_from_register(address, bytes);
}

RiscvCore::Outcome RiscvCore::load_in_sprint(uint32_t address, unsigned bytes) {
    return address < state_.l1.size() && is_aligned(address, bytes) ? load_from_l1<true>(address, bytes)
                                                                    : give_up_sprint();
}

RiscvCore::Outcome RiscvCore::load_from_register(uint32_t address, unsigned bytes) {
    wait_until(lsu_.load_from(), CoreStall::Operand);
    const RegisterBus::Page* page = state_.bus.find(address, core_);
    if (page == nullptr) [[unlikely]] {
        return load_astray(address, bytes);
    }
    if (!posted_.empty()) {
        if (const std::optional<Outcome> held = follow_own_stores(page->block, address)) {
            return *held;
        }
    }
    if (!take_turn()) {
        return Outcome::later(cycle_);
    }
    address = aligned(address, bytes);
    const Reply reply = page->block->load({cycle_, address & ~3U, core_, origin()});
    if (reply.kind == Reply::Kind::Fleeting) {
        poll_.reset();
    } else if (reply.kind != Reply::Kind::Steady) {
        return refused(reply, address);
    } else if (falls_asleep(address & ~3U, reply.value)) {
        return Outcome::later(kNever);
    }
    if (watches_ttsync_ && address >= ThreadRegisters::kSyncAddress) {
        watch_ttsync(address & ~3U);
    }
    const uint32_t value = reply.value >> address % 4 * 8;
    trace_access(address, bytes, value, false);
    return loaded(value, page->load_latency);
}

// From local RAM but not by the loop's short way, or from nowhere.
[[gnu::cold]] RiscvCore::Outcome RiscvCore::load_astray(uint32_t address, unsigned bytes) {
    if (!take_turn()) {
        return Outcome::later(cycle_);
    }
    address = aligned(address, bytes);
    const uint8_t* local = local_bytes(address & ~3U);
    return local != nullptr ? loaded(word_at(local) >> address % 4 * 8, timing_.load_local) : stop_at_address(address);
}

// The model finishes a TTSync load before it goes on, so it looks back at what lay between that and this load.
void RiscvCore::watch_ttsync(uint32_t address) {
    constexpr uint32_t kMailboxes = 0xFFEC0000;
    const uint32_t offset = address - ThreadRegisters::kSyncAddress;
    if (offset >= ThreadRegisters::kPcBufferBytes && address - kMailboxes >= 0x4000) {
        return;
    }
    const uint64_t distance = ttsync_load_ ? retired() - ttsync_load_->retired : 0;
    if (distance != 0 && distance < timing_.retire_queue_entries && pc_ - ttsync_load_->pc == 4 * distance) {
        const CodeSlot* first = code_.slot_at(ttsync_load_->pc);
        const auto uses_result = [result = first->instruction.rd](const CodeSlot& slot) {
            return slot.instruction.rs1 == result || slot.instruction.rs2 == result;
        };
        if (std::none_of(first + 1, first + distance + 1, uses_result)) {
            state_.events.report(cycle_, origin(), Rule::LoadDuringTtsync);
        }
    }
    if (offset == 4 || offset == 8) {
        ttsync_load_ = {pc_, retired()};
    }
}

// The data lands at once, though never before an earlier store to a register has left.
template <bool Sprints>
RiscvCore::Outcome RiscvCore::store_to_l1(uint32_t address, uint32_t value, unsigned bytes) {
    wait_until(lsu_.l1_store_from(address & -bytes, cycle_), CoreStall::StoreQueue);
    wait_until(last_register_store_leaves_, CoreStall::StoreQueue);
    if (!may_access_l1<Sprints>(address, true)) {
        return Outcome::later(cycle_);
    }
    poll_.reset();
    address = aligned(address, bytes);
    uint8_t* const word = state_.l1.data() + (address & ~3U);
    if constexpr (Sprints) {
        if (state_.write_watch.is_watched(address & ~3U)) {
            return give_up_sprint();
        }
        sprint_.log.keep(word, sizeof value);
    } else {
        state_.write_watch.written(address, bytes, cycle_);
    }
    store_in_word(word, address % 4, value, bytes);
    lsu_.store_to_l1(address, bytes, cycle_);
    trace_access(address, bytes, value, true);
    return {cycle_ + 1, 0, 0, true};
}

RiscvCore::Outcome RiscvCore::store(uint32_t address, uint32_t value, unsigned bytes) {
    if (address < state_.l1.size()) {
        return store_to_l1<false>(address, value, bytes);
    }
    if (const unsigned window = push_window_at(address); window < kThreadCount && bytes == 4) {
        return push(window, value);
    }
    return is_aligned(address, bytes) && local_bytes(address) == nullptr ? store_to_register(address, value, bytes)
                                                                         : store_astray(address, value, bytes);
}

RiscvCore::Outcome RiscvCore::store_in_sprint(uint32_t address, uint32_t value, unsigned bytes) {
    return address < state_.l1.size() && is_aligned(address, bytes) ? store_to_l1<true>(address, value, bytes)
                                                                    : give_up_sprint();
}

// Misaligned, or to local RAM but not by the loop's short way.
[[gnu::cold]] RiscvCore::Outcome RiscvCore::store_astray(uint32_t address, uint32_t value, unsigned bytes) {
    if (!take_turn()) {
        return Outcome::later(cycle_);
    }
    address = aligned(address, bytes);
    if (local_bytes(address) == nullptr) {
        return store_to_register(address, value, bytes);
    }
    std::memcpy(local_bytes(address), &value, bytes);
    lsu_.store_locally(address - kLocalRamAddress, cycle_);
    poll_.reset();
    return {cycle_ + 1, 0, 0, true};
}

RiscvCore::Outcome RiscvCore::modify_atomically(RiscvOp op, uint32_t address, uint32_t operand) {
    wait_until(lsu_.stores_drained_at(cycle_), CoreStall::StoreQueue);
    wait_until(lsu_.loads_done_at(), CoreStall::Operand);
    if (!take_turn()) {
        return Outcome::later(cycle_);
    }
    address = aligned(address, 4);
    if (address >= state_.l1.size()) {
        return stop(Rule::UnmappedAccess,
                    fmt::format("Atomics work on L1 alone, and the address is {:#010x}.", address));
    }
    const uint32_t old = word_at(state_.l1.data() + address);
    const uint32_t value = riscv::atomic_result(op, old, operand);
    std::memcpy(state_.l1.data() + address, &value, sizeof value);
    state_.write_watch.written(address, sizeof value, cycle_);
    poll_.reset();
    lsu_.flush();
    trace_access(address, sizeof old, old, false);
    trace_access(address, sizeof value, value, true);
    return loaded(old, timing_.atomic_l1);
}

[[gnu::cold]] void RiscvCore::report_misaligned(uint32_t address, unsigned bytes) {
    state_.events.report(cycle_, origin(), Rule::MisalignedAccess,
                         fmt::format("It accessed {} bytes at {:#010x}.", bytes, address));
}

}  // namespace tilesim
