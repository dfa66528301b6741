// A RiscvCore's loads and stores in L1. They are here so that its instruction loop can take them in line.
#pragma once

#include <cstring>

#include "models/riscv/riscv_core.h"

namespace tilesim {
namespace riscv {

constexpr bool is_aligned(uint32_t address, unsigned bytes) { return (address & (bytes - 1)) == 0; }

inline uint32_t word_at(const uint8_t* bytes) {
    uint32_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

}  // namespace riscv

[[gnu::always_inline]] inline uint32_t RiscvCore::aligned(uint32_t address, unsigned bytes) {
    if (!riscv::is_aligned(address, bytes)) [[unlikely]] {
        report_misaligned(address, bytes);
    }
    return address & -bytes;
}

// A load that outlasts the retire queue stops the core once that is full. Those cycles are charged here, in advance.
[[gnu::always_inline]] inline RiscvCore::Outcome RiscvCore::loaded(uint32_t value, Cycle latency) {
    lsu_.start_load(cycle_, latency);
    const Cycle beyond_queue = latency - std::min<Cycle>(latency, timing_.retire_queue_entries);
    return {cycle_ + 1 + beyond_queue, value, static_cast<uint16_t>(latency), true};
}

// A sprint ends there instead.
template <Pace Chosen>
[[gnu::always_inline]] inline bool RiscvCore::falls_asleep(uint32_t word_address, uint32_t word) {
    if (poll_.closes_loop(pc_, x_, {cycle_, retired()})) [[unlikely]] {
        if (Chosen == Pace::Sprint) {
            sprint_.give_up();
            return true;
        }
        if (sleeps_in_loop()) {
            return true;
        }
    }
    poll_.note_load(word_address, word);
    return false;
}

template <Pace Chosen>
[[gnu::always_inline]] inline bool RiscvCore::may_access_l1(uint32_t address, bool is_store) {
    if constexpr (Chosen == Pace::Sprint) {
        return sprint_.admits(cycle_, address, is_store);
    }
    if (!take_turn()) {
        sprint_.note_wait();
        return false;
    }
    return true;
}

template <Pace Chosen>
[[gnu::always_inline]] inline RiscvCore::Outcome RiscvCore::load_from_l1(uint32_t address, unsigned bytes) {
    for (;;) {
        wait_until<Chosen>(lsu_.l1_load_from(address & -bytes, bytes, cycle_), CoreStall::StoreQueue);
        if (lsu_.load_from() <= cycle_) [[likely]] {
            break;
        }
        wait_until<Chosen>(lsu_.load_from(), CoreStall::Operand);  // and an open store may leave meanwhile
    }
    if (!may_access_l1<Chosen>(address, false)) {
        return Outcome::later(cycle_);
    }
    address = aligned(address, bytes);
    const uint32_t word = riscv::word_at(&l1_[address & ~3U]);
    if (falls_asleep<Chosen>(address & ~3U, word)) {
        return Outcome::later(Chosen == Pace::Sprint ? cycle_ : kNever);
    }
    const uint32_t value = word >> address % 4 * 8;
    if constexpr (Chosen != Pace::Sprint) {
        trace_access(address, bytes, value, false);
    }
    return loaded(value, lsu_.l1_load_latency(address, cycle_));
}

// The data lands at once, though never before an earlier store to a register has left.
template <Pace Chosen>
[[gnu::always_inline]] inline RiscvCore::Outcome RiscvCore::store_to_l1(uint32_t address, uint32_t value,
                                                                        unsigned bytes) {
    wait_until<Chosen>(lsu_.l1_store_from(address & -bytes, cycle_), CoreStall::StoreQueue);
    wait_until<Chosen>(last_register_store_leaves_, CoreStall::StoreQueue);
    if (!may_access_l1<Chosen>(address, true)) {
        return Outcome::later(cycle_);
    }
    poll_.reset();
    address = aligned(address, bytes);
    if constexpr (Chosen == Pace::Sprint) {
        if (state_.write_watch.is_watched(address & ~3U)) [[unlikely]] {
            return give_up_sprint();
        }
        sprint_.log.keep(&l1_[address & ~3U], sizeof value);
    } else {
        state_.write_watch.written(address, bytes, cycle_);
    }
    lsu_.store_to_l1(address, bytes, cycle_);
    std::memcpy(&l1_[address], &value, bytes);
    if constexpr (Chosen != Pace::Sprint) {
        trace_access(address, bytes, value, true);
    }
    return {cycle_ + 1, 0, 0, true};
}

}  // namespace tilesim
