// A RiscvCore's accesses to everything outside itself.
#include <fmt/core.h>

#include <cstring>

#include "models/events/unmodelled.h"
#include "models/riscv/arithmetic.h"
#include "models/riscv/riscv_core.h"
#include "models/spec/timing.h"

namespace tilesim {
namespace {

// One window for each thread. A TRISC uses the first, and reaches its own thread through it.
constexpr uint32_t kPushAddress = 0xFFE40000;
constexpr uint32_t kPushWindowBytes = 0x10000;

unsigned push_window_at(uint32_t address) { return (address - kPushAddress) / kPushWindowBytes; }

uint32_t word_at(const uint8_t* bytes) {
    uint32_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

}  // namespace

RiscvCore::Outcome RiscvCore::load(uint32_t address, unsigned bytes) {
    if (!is_turn(cycle_)) {
        return Outcome::later(cycle_);
    }
    address = aligned(address, bytes);
    const uint32_t word_address = address & ~3U;
    const unsigned shift = address % 4 * 8;
    if (const uint8_t* local = local_bytes(word_address)) {
        return {cycle_ + 1, word_at(local) >> shift, static_cast<uint16_t>(state_.timing.load_local), true};
    }
    const Reply reply = load_shared_word(word_address);
    if (reply.kind == Reply::Kind::Fleeting) {
        poll_.reset();
    } else if (reply.kind != Reply::Kind::Steady) {
        return refused(reply, address);
    } else if (falls_asleep(word_address, reply.value)) {
        return Outcome::later(kNever);
    }
    const Cycle latency =
        address < state_.l1.size() ? l1_port_.load_latency(address) : state_.bus.find(address, core_)->load_latency;
    return {cycle_ + 1, reply.value >> shift, static_cast<uint16_t>(latency), true};
}

RiscvCore::Outcome RiscvCore::store(uint32_t address, uint32_t value, unsigned bytes) {
    if (const unsigned window = push_window_at(address); window < kThreadCount && bytes == 4) {
        return push(window, value);
    }
    if (!is_turn(cycle_)) {
        return Outcome::later(cycle_);
    }
    poll_.reset();
    address = aligned(address, bytes);
    if (address < state_.l1.size()) {
        std::memcpy(state_.l1.data() + address, &value, bytes);
        state_.write_watch.written(address, bytes, cycle_);
        return {l1_port_.store(address, cycle_), 0, 0, true};
    }
    if (uint8_t* local = local_bytes(address)) {
        std::memcpy(local, &value, bytes);
        return {cycle_ + 1, 0, 0, true};
    }
    if (const auto* page = bytes == 4 ? nullptr : state_.bus.find(address, core_);
        page != nullptr && !page->block->takes_narrow_stores()) {
        throw Unmodelled(fmt::format("a {}-byte store to {} is not modelled", bytes, describe(address)), origin());
    }
    const Reply reply = state_.bus.store({cycle_, address, core_, origin(), bytes}, value);
    if (reply.kind != Reply::Kind::Steady) {
        return refused(reply, address);
    }
    return {cycle_ + 1, 0, 0, mode_ == Mode::Running};  // the core may have put itself in reset
}

RiscvCore::Outcome RiscvCore::modify_atomically(RiscvOp op, uint32_t address, uint32_t operand) {
    if (!is_turn(cycle_)) {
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
    l1_port_.flush();
    return {cycle_ + 1, old, static_cast<uint16_t>(state_.timing.atomic_l1), true};
}

RiscvCore::Outcome RiscvCore::push(unsigned window, uint32_t word) {
    const uint32_t address = kPushAddress + window * kPushWindowBytes;
    if (core_ == Core::Ncrisc || (core_ != Core::Brisc && window != 0)) {
        return refused(Reply::unmapped(), address);
    }
    if (!threads_[core_ == Core::Brisc ? window : thread_of(core_)].push(word, origin(), cycle_)) {
        return refused(Reply::again_at(kNever), address);
    }
    poll_.reset();
    return {cycle_ + 1, 0, 0, true};
}

[[gnu::cold]] RiscvCore::Outcome RiscvCore::stop_at_address(uint32_t address) {
    return stop(Rule::UnmappedAccess, fmt::format("The address is {:#010x}.", address));
}

inline RiscvCore::Outcome RiscvCore::refused(const Reply& reply, uint32_t address) {
    if (reply.kind == Reply::Kind::Unmapped) {
        return stop_at_address(address);
    }
    mode_ = Mode::Blocked;
    blocked_on_ = address;
    return Outcome::later(reply.retry_at);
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

uint8_t* RiscvCore::local_bytes(uint32_t address) {
    const uint32_t offset = address - kLocalRamAddress;
    return offset < local_ram_.size() ? &local_ram_[offset] : nullptr;
}

inline Reply RiscvCore::load_shared_word(uint32_t address) {
    if (address < state_.l1.size()) {
        return Reply::done(word_at(state_.l1.data() + address));
    }
    return state_.bus.load({cycle_, address, core_, origin()});
}

bool RiscvCore::falls_asleep(uint32_t word_address, uint32_t word) {
    const PollDetector::Position position{cycle_, retired_};
    if (poll_.closes_loop(pc_, x_, position)) {
        const auto present_value = [this](uint32_t address) { return load_shared_word(address).value; };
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

std::string RiscvCore::describe(uint32_t address) const {
    if (push_window_at(address) < kThreadCount) {
        return "room in the Tensix instruction FIFO";
    }
    const RegisterBus::Page* page = state_.bus.find(address, core_);
    return page != nullptr ? page->block->describe(address) : fmt::format("L1 word {:#x}", address);
}

}  // namespace tilesim
