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

}  // namespace

RiscvCore::Outcome RiscvCore::load(uint32_t address, unsigned bytes) {
    const bool is_l1 = address < state_.l1.size();
    if (is_l1) {
        wait_until(lsu_.l1_load_from(address & -bytes, bytes, cycle_), CoreStall::StoreQueue);
    }
    wait_until(lsu_.load_from(), CoreStall::Operand);
    const RegisterBus::Page* page = state_.bus.find(address, core_);
    if (page != nullptr && !posted_.empty()) {
        if (const std::optional<Outcome> held = follow_own_stores(page->block, address)) {
            return *held;
        }
    }
    if (!take_turn()) {
        return Outcome::later(cycle_);
    }
    address = aligned(address, bytes);
    const uint32_t word_address = address & ~3U;
    const unsigned shift = address % 4 * 8;
    Reply reply;
    if (is_l1) {
        reply = Reply::done(word_at(state_.l1.data() + word_address));
    } else if (page != nullptr) {
        reply = page->block->load({cycle_, word_address, core_, origin()});
    } else if (const uint8_t* local = local_bytes(word_address)) {
        return loaded(word_at(local) >> shift, timing_.load_local);
    } else {
        return stop_at_address(address);
    }
    if (reply.kind == Reply::Kind::Fleeting) {
        poll_.reset();
    } else if (reply.kind != Reply::Kind::Steady) {
        return refused(reply, address);
    } else if (falls_asleep(word_address, reply.value)) {
        return Outcome::later(kNever);
    }
    if (watches_ttsync_ && !is_l1) {
        watch_ttsync(word_address);
    }
    trace_access(address, bytes, reply.value >> shift, false);
    return loaded(reply.value >> shift, is_l1 ? lsu_.l1_load_latency(address, cycle_) : page->load_latency);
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
        const InstructionCache::Slot* first = code_.slot_at(ttsync_load_->pc);
        const auto uses_result = [result = first->instruction.rd](const InstructionCache::Slot& slot) {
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

// A load that outlasts the retire queue stops the core once that is full. Those cycles are charged here, in advance.
inline RiscvCore::Outcome RiscvCore::loaded(uint32_t value, Cycle latency) {
    lsu_.start_load(cycle_, latency);
    const Cycle beyond_queue = latency - std::min<Cycle>(latency, timing_.retire_queue_entries);
    return {cycle_ + 1 + beyond_queue, value, static_cast<uint16_t>(latency), true};
}

RiscvCore::Outcome RiscvCore::store(uint32_t address, uint32_t value, unsigned bytes) {
    if (address < state_.l1.size()) {
        return store_to_l1(address, value, bytes);
    }
    if (const unsigned window = push_window_at(address); window < kThreadCount && bytes == 4) {
        return push(window, value);
    }
    if (address % bytes == 0 && local_bytes(address) == nullptr) {
        return store_to_register(address, value, bytes);
    }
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

// The data lands at once, though never before an earlier store to a register has left.
RiscvCore::Outcome RiscvCore::store_to_l1(uint32_t address, uint32_t value, unsigned bytes) {
    wait_until(lsu_.l1_store_from(address & -bytes, cycle_), CoreStall::StoreQueue);
    wait_until(last_register_store_leaves_, CoreStall::StoreQueue);
    if (!take_turn()) {
        return Outcome::later(cycle_);
    }
    poll_.reset();
    address = aligned(address, bytes);
    std::memcpy(state_.l1.data() + address, &value, bytes);
    state_.write_watch.written(address, bytes, cycle_);
    lsu_.store_to_l1(address, bytes, cycle_);
    trace_access(address, bytes, value, true);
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

inline uint32_t RiscvCore::aligned(uint32_t address, unsigned bytes) {
    if ((address & (bytes - 1)) != 0) [[unlikely]] {
        report_misaligned(address, bytes);
    }
    return address & -bytes;
}

[[gnu::cold]] void RiscvCore::report_misaligned(uint32_t address, unsigned bytes) {
    state_.events.report(cycle_, origin(), Rule::MisalignedAccess,
                         fmt::format("It accessed {} bytes at {:#010x}.", bytes, address));
}

inline uint8_t* RiscvCore::local_bytes(uint32_t address) {
    const uint32_t offset = address - kLocalRamAddress;
    return offset < local_ram_bytes_ ? &local_ram_[offset] : nullptr;
}

inline bool RiscvCore::falls_asleep(uint32_t word_address, uint32_t word) {
    const PollDetector::Position position{cycle_, retired()};
    if (poll_.closes_loop(pc_, x_, position)) {
        const auto present_value = [this](uint32_t address) {
            return address < state_.l1.size() ? word_at(state_.l1.data() + address)
                                              : state_.bus.load({cycle_, address, core_, origin()}).value;
        };
        if (std::ranges::equal(poll_.addresses(), poll_.values(), {}, present_value)) {
            mode_ = Mode::Polling;
            state_.write_watch.watch(core_, poll_.addresses());
            return true;
        }
        poll_.restart(position);
    }
    poll_.note_load(word_address, word);
    return false;
}

}  // namespace tilesim
