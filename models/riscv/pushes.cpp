// A RiscvCore's pushes of Tensix instructions, where they must wait.
#include <utility>

#include "models/riscv/riscv_core.h"

namespace tilesim {

RiscvCore::Outcome RiscvCore::push(unsigned window, uint32_t word) {
    const uint32_t address = kPushAddress + window * kPushWindowBytes;
    if (core_ == Core::Ncrisc || (core_ != Core::Brisc && window != 0)) {
        return stop_at_address(address);
    }
    if (!lsu_.is_queue_clear(cycle_)) {
        wait_until(lsu_.store_from(cycle_), CoreStall::StoreQueue);
    }
    if (!own_thread_[window].push(word, origin(), lsu_.leaves_at(cycle_))) {
        await_run();
        return refused(Reply::again_at(kNever), address);
    }
    lsu_.send(cycle_);
    poll_.reset();
    return {cycle_ + 1, 0, 0, true};
}

// At a full FIFO, the core and its thread would take turns at every word. So a core that has nothing ahead of it but
// more pushes sleeps until there is room for several, and then goes through them in the cycles in which it would have.
inline void RiscvCore::await_run() {
    constexpr unsigned kLongestRun = 16;
    const CodeSlot* slots = code_.slot_at(pc_);
    unsigned run = 0;
    while (run < kLongestRun && slots[run].instruction.op == RiscvOp::Tensix) {
        ++run;
    }
    if (run > 1 && is_trisc() && !options_.fuses && lsu_.is_queue_clear(cycle_) && delays_ == nullptr) {
        awaited_run_ = own_thread_->await_places(run);
    }
}

// Makes those pushes, or leaves the last to the instruction loop. The place for the last came free just before `now`.
void RiscvCore::push_run(Cycle now) {
    const CodeSlot* slot = code_.slot_at(pc_);
    unsigned left = std::exchange(awaited_run_, 0) - 1;
    poll_.reset();
    const auto word_at = [slot](unsigned index) { return slot[index].instruction.immediate; };
    const bool is_all_late = cycle_ + left <= now;
    cycle_ = std::max(cycle_ + left, now) - left;
    const unsigned count = left + (is_all_late ? 1 : 0);
    if (slot->instruction.op == RiscvOp::Tensix && !is_traced() &&
        own_thread_->push_all(count, word_at, origin(), cycle_, now)) {
        if (is_all_late) {
            lsu_.send_at_once(now);
        }
        cycle_ += count;
        pc_ += 4 * count;
        return;
    }
    account_until(cycle_);
    for (; left != 0 && slot->instruction.op == RiscvOp::Tensix; --left, ++slot) {
        if (!own_thread_->push(slot->instruction.immediate, origin(), std::max(cycle_, now))) {
            break;
        }
        if (is_traced()) {
            timeline_.sends(kPushAddress, slot->instruction.immediate);
            timeline_.executed(cycle_, origin());
            if (probe_ != nullptr) {
                probe_->before_instruction();
            }
        }
        ++cycle_;
        pc_ += 4;
    }
}

}  // namespace tilesim
