// A RiscvCore's stores to registers.
#include <fmt/core.h>

#include "models/control/config_unit.h"
#include "models/control/gprs.h"
#include "models/control/mover.h"
#include "models/events/unmodelled.h"
#include "models/riscv/riscv_core.h"

namespace tilesim {
namespace {

// STALLWAIT and automatic TTSync know of accesses to these.
bool is_backend_register(uint32_t address) {
    const uint32_t page = address & ~0xfffU;
    return page == ConfigUnit::kAddress || page == GprWindow::kAddress || page == Mover::kAddress;
}

[[gnu::cold]] std::string describe_unmapped(uint32_t address) {
    return fmt::format("The address is {:#010x}.", address);
}

}  // namespace

RiscvCore::Outcome RiscvCore::store_to_register(uint32_t address, uint32_t value, unsigned bytes) {
    if (!lsu_.is_queue_clear(cycle_)) {
        wait_until(lsu_.store_from(cycle_), CoreStall::StoreQueue);
    }
    const bool is_backend = is_backend_register(address);
    if ((is_backend || bytes != 4 || posted_.full()) && !take_turn()) {
        return Outcome::later(cycle_);
    }
    const RegisterBus::Page* page = state_.bus.find(address, core_);
    if (page == nullptr) {
        return stop_at_address(address);
    }
    if (bytes != 4 && !page->block->takes_narrow_stores()) {
        throw Unmodelled(fmt::format("a {}-byte store to {} is not modelled", bytes, describe(address)), origin());
    }
    if (posted_.full()) {
        return refused(Reply::again_at(posted_.next_due()), posted_.front().address);
    }
    if (is_backend && lands_at_once(address)) [[unlikely]] {
        if (const std::optional<Outcome> held = follow_own_stores(page->block, address)) {
            return *held;
        }
        const Reply reply = page->block->store({cycle_, address, core_, origin(), bytes}, value);
        if (reply.kind != Reply::Kind::Steady) {
            return refused(reply, address);
        }
        trace_access(address, bytes, value, true);
    } else {
        last_register_store_leaves_ = lsu_.leaves_at(cycle_);
        const Cycle arrives = last_register_store_leaves_ + timing_.store_latency;
        Cycle due = arrives;
        if (is_traced()) {
            timeline_.sends(address, value);
            due += delays_ != nullptr && address >= ConfigUnit::kAddress ? delays_->before_landing(origin()) : 0;
        }
        const bool stalls_thread = is_backend && is_trisc();
        posted_.post({arrives, due, page->block, address, value, pc_, static_cast<uint8_t>(bytes), stalls_thread});
        if (stalls_thread) {
            state_.busy.core_stores.begin(thread_of(core_));
        }
    }
    lsu_.send(cycle_);
    poll_.reset();
    return {cycle_ + 1, 0, 0, true};
}

// Automatic TTSync orders a store against later pushes, and a core must not run ahead on code that it has invalidated.
bool RiscvCore::lands_at_once(uint32_t address) const {
    const uint32_t config_word = (address - ConfigUnit::kAddress) / 4;
    return (is_trisc() && state_.config.get(thread_of(core_), cfg::TENSIX_TRISC_SYNC_TrackTensixInstructions) != 0) ||
           (address >= ConfigUnit::kAddress &&
            config_word % state_.spec.config_words == cfg::RISCV_IC_INVALIDATE_InvalidateAll.on(state_.spec.arch).word);
}

// A block of registers serves a core's accesses in order. Empty once the earlier ones have landed.
std::optional<RiscvCore::Outcome> RiscvCore::follow_own_stores(const RegisterBlock* block, uint32_t address) {
    for (Cycle due = posted_.last_due(block); due != 0; due = posted_.last_due(block)) {
        wait_until(due != kNever ? due : 0, CoreStall::StoreQueue, address);
        if (!take_turn()) {
            return Outcome::later(cycle_);
        }
        if (due == kNever) {
            return refused(Reply::again_at(kNever), address);
        }
    }
    return std::nullopt;
}

// Lands the stores that are due up to `last`. False if it is another actor's turn first, or if one stops the core.
bool RiscvCore::land_stores(Cycle last) {
    while (posted_.next_due() <= last) {
        if (!is_turn(posted_.next_due())) {
            return false;
        }
        const PostedStores::Store& store = posted_.front();
        const Origin origin{store.pc, core_};
        const Reply reply = store.block->store({store.due, store.address, core_, origin, store.bytes}, store.value);
        if (reply.kind == Reply::Kind::Again) {
            posted_.hold_up(store.block, reply.retry_at);
            continue;
        }
        if (is_traced()) {
            state_.events.emit(CoreAccessed{store.due, origin, store.address, store.bytes, store.value, true});
        }
        if (mode_ == Mode::Reset) {  // by this very store
            return false;
        }
        if (reply.kind == Reply::Kind::Unmapped) [[unlikely]] {
            const Cycle cycle = store.due;
            state_.events.report(cycle, origin, Rule::UnmappedAccess, describe_unmapped(store.address));
            account_until(cycle);
            drop_stores(cycle);
            pc_ = origin.pc;
            mode_ = Mode::Stopped;
            return false;
        }
        finish_store(store.due);
    }
    return true;
}

inline void RiscvCore::finish_store(Cycle cycle) {
    if (posted_.front().stalls_thread) {
        state_.busy.core_stores.finish(thread_of(core_), cycle + 1);
    }
    posted_.pop();
}

void RiscvCore::drop_stores(Cycle cycle) {
    while (!posted_.empty()) {
        finish_store(std::max(cycle, std::min(posted_.front().due, posted_.front().arrives)));
    }
}

RiscvCore::Outcome RiscvCore::refused(const Reply& reply, uint32_t address) {
    if (reply.kind == Reply::Kind::Unmapped) {
        return stop_at_address(address);
    }
    mode_ = Mode::Blocked;
    blocked_on_ = address;
    return Outcome::later(reply.retry_at);
}

[[gnu::cold]] RiscvCore::Outcome RiscvCore::stop_at_address(uint32_t address) {
    return stop(Rule::UnmappedAccess, describe_unmapped(address));
}

std::string RiscvCore::describe(uint32_t address) const {
    if (push_window_at(address) < kThreadCount) {
        return "room in the Tensix instruction FIFO";
    }
    const RegisterBus::Page* page = state_.bus.find(address, core_);
    return page != nullptr ? page->block->describe(address) : fmt::format("L1 word {:#x}", address);
}

}  // namespace tilesim
