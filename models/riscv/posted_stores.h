#pragma once

#include "models/sched/register_bus.h"
#include "models/sched/ring.h"

namespace tilesim {

// A core's stores to registers that are still on their way, in the order in which they are due.
// Those to one block of registers keep their order. One that its block holds up lets those to other blocks pass.
class PostedStores {
public:
    struct Store {
        Cycle arrives;
        Cycle due;  // later if it is held up, and kNever if its block will wake the core
        RegisterBlock* block;
        uint32_t address;
        uint32_t value;
        uint32_t pc;
        uint8_t bytes;
        bool stalls_thread;  // STALLWAIT can wait for it
    };

    bool empty() const { return stores_.empty(); }
    bool full() const { return stores_.full(); }
    Cycle next_due() const { return next_due_; }
    const Store& front() const { return stores_[0]; }

    void post(const Store& store) {
        const bool is_last = empty() || stores_.back().due <= store.due;
        const Cycle earlier = is_last ? 0 : last_due(store.block);
        stores_.push(store);
        next_due_ = std::min(next_due_, store.due);
        if (!is_last) [[unlikely]] {
            stores_.back().due = std::max(store.due, earlier);
            sort();
        }
    }

    void pop() {
        stores_.pop();
        next_due_ = empty() ? kNever : front().due;
    }

    // When the last store to this block is due, or 0 if there is none.
    Cycle last_due(const RegisterBlock* block) const {
        Cycle due = 0;
        for (uint32_t i = 0; i < stores_.size(); ++i) {
            due = stores_[i].block == block ? stores_[i].due : due;
        }
        return due;
    }

    void hold_up(const RegisterBlock* block, Cycle until) {
        for (uint32_t i = 0; i < stores_.size(); ++i) {
            stores_[i].due = std::max(stores_[i].due, stores_[i].block == block ? until : 0);
        }
        sort();
    }

    // Gives those that wait for their block to wake the core another try.
    void retry(Cycle now) {
        if (stores_.back().due != kNever) {
            return;
        }
        for (uint32_t i = 0; i < stores_.size(); ++i) {
            stores_[i].due = stores_[i].due == kNever ? std::max(stores_[i].arrives, now) : stores_[i].due;
        }
        sort();
    }

private:
    void sort() {
        for (uint32_t i = 1; i < stores_.size(); ++i) {
            for (uint32_t k = i; k > 0 && stores_[k].due < stores_[k - 1].due; --k) {
                std::swap(stores_[k], stores_[k - 1]);
            }
        }
        next_due_ = front().due;
    }

    Cycle next_due_ = kNever;
    mutable Ring<Store, 8> stores_;
};

}  // namespace tilesim
