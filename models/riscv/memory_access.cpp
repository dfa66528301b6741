// A RiscvCore's loads, stores and atomics, where its instruction loop has no short way for them.
#include <fmt/core.h>

#include <cstring>

#include "models/frontend/thread_registers.h"
#include "models/isa/riscv_atomics.h"
#include "models/riscv/l1_access.h"

namespace tilesim {

using namespace riscv;

bool RiscvCore::sleeps_in_loop() {
    const auto present_value = [this](uint32_t address) {
        return address < l1_.size() ? word_at(l1_.data() + address)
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

RiscvCore::Outcome RiscvCore::load_any_from_l1(uint32_t address, unsigned bytes) {
    return load_from_l1<Pace::Traced>(address, bytes);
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
    } else if (falls_asleep<Pace::Plain>(address & ~3U, reply.value)) {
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
    const uint32_t offset = address - ThreadRegisters::kSyncAddress;
    if (offset >= ThreadRegisters::kPcBufferBytes && !SyncState::is_mailbox(address)) {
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

RiscvCore::Outcome RiscvCore::store_any_to_l1(uint32_t address, uint32_t value, unsigned bytes) {
    return store_to_l1<Pace::Traced>(address, value, bytes);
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
    if (address >= l1_.size()) {
        return stop(Rule::UnmappedAccess,
                    fmt::format("Atomics work on L1 alone, and the address is {:#010x}.", address));
    }
    const uint32_t old = word_at(l1_.data() + address);
    const uint32_t value = atomic_result(op, old, operand);
    std::memcpy(l1_.data() + address, &value, sizeof value);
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
