#pragma once

#include <array>
#include <vector>

#include "models/frontend/mop_template.h"
#include "models/frontend/resources.h"
#include "models/sched/ring.h"
#include "models/spec/timing.h"
#include "models/state/tensix_state.h"

namespace tilesim {

// A thread's way from the pushing core to the wait gate: a FIFO, the MOP expander, a FIFO and the replay expander.
// It moves only when asked to, and each word carries the cycle from which it may go on.
class InstructionQueue {
public:
    InstructionQueue(TensixState& state, unsigned thread);

    // A pushed word holds its place until the last instruction that it stands for has passed the wait gate.
    // Fused pushes share a cycle, and need room for the first alone.
    bool full(Cycle cycle) const {
        return tracked_ >= capacity_ && last_arrival_ != cycle + state_.timing.push_latency;
    }
    bool has_room_for(unsigned count) const { return tracked_ + count <= capacity_; }
    bool empty() const { return tracked_ == 0; }

    // Returns the cycle at which the word can first reach the wait gate.
    Cycle push(uint32_t word, Origin origin, Cycle cycle) {
        // BRISC's words enter behind the MOP expander.
        if (opcode_of(word) == Opcode::Mop && origin.core != Core::Brisc) {
            ++unexpanded_mops_;
        }
        ++tracked_;
        last_arrival_ = cycle + state_.timing.push_latency;
        pushed_.grow().set(last_arrival_, origin, word, kEndsPush);
        return last_arrival_;
    }

    // The same for `count` words that a TRISC has in line from `origin` on: one a cycle from `first`, but none before
    // `earliest`. `word_at` takes an index.
    void push_all(unsigned count, const auto& word_at, Origin origin, Cycle first, Cycle earliest) {
        const Cycle latency = state_.timing.push_latency;
        Cycle arrival = last_arrival_;
        uint32_t mops = 0;
        for (unsigned index = 0; index < count; ++index, origin.pc += 4) {
            const uint32_t word = word_at(index);
            mops += opcode_of(word) == Opcode::Mop ? 1 : 0;
            arrival = std::max(first + index, earliest) + latency;
            pushed_.grow().set(arrival, origin, word, kEndsPush);
        }
        last_arrival_ = arrival;
        unexpanded_mops_ += mops;
        tracked_ += count;
    }

    // Gives the next instruction's word and origin, if one has arrived. pass() must follow before the next call.
    [[gnu::always_inline]] bool take(Cycle now, Issue& issue) {
        return take_passing(now, issue) || take_through_expanders(now, issue);
    }
    // The same in the usual case: a word that neither expander holds up or acts on. Otherwise it changes nothing.
    [[gnu::always_inline]] bool take_passing(Cycle now, Issue& issue) {
        if (expanders_idle_) {
            return take_pushed(now, issue);
        }
        if (left_to_replay_ != 0) {
            take_replayed(issue);
            return true;
        }
        if (!expanded_.empty() || left_to_record_ != 0 || core_awaits_mops_) {
            return false;
        }
        expanders_idle_ = expansion_left_ == 0;
        return expanders_idle_ ? take_pushed(now, issue) : take_from_mop(now, issue);
    }
    void pass(Cycle now) {
        if ((taken_marks_ & kEndsPush) != 0) {
            untrack(now);
        }
    }
    // After take() has failed: an expander gives nothing before this cycle, or else the next word has yet to arrive.
    Cycle expanders_busy_until() {
        return expanded_.empty() ? replay_busy_until_ : std::max(replay_busy_until_, expanded_.front().ready);
    }
    Cycle next_arrival() { return pushed_.empty() ? kNever : pushed_.front().ready; }

    void set_mop_register(unsigned index, uint32_t value, Cycle now);
    // The cycle from which no MOP awaits expansion, or at which to ask again. kNever: wait for mops_expanded.
    Cycle mops_expanded_at(Cycle now);

    // The TRISC's words that have not wholly passed the wait gate, oldest first. A bare MOP or REPLAY stands for what
    // is left of one. `at_gate` is what take() last gave, if that has yet to pass.
    std::vector<uint32_t> pending_pushes(const Issue* at_gate);
    const ResourceDeclarations& declarations() const { return declarations_; }

    // Puts off `room` until up to `wanted` places have come free, and returns how many. Half of the queue stays
    // filled, so the thread cannot tell that the core's next words come late.
    unsigned await_places(unsigned wanted) { return places_awaited_ = std::min(wanted, tracked_ / 2); }
    bool awaits_places() const { return places_awaited_ != 0; }

    Signal room;
    Signal drained;
    Signal mops_expanded;

private:
    friend class TileState;

    enum Mark : uint8_t { kEndsPush = 1, kFromMop = 2, kFromReplay = 4 };

    struct Entry {
        Cycle ready;
        Origin origin;
        uint32_t word;
        uint8_t marks;

        // In place: assembling a copy on the stack stalls the host's store forwarding.
        void set(Cycle ready_at, Origin from, uint32_t bits, uint8_t with) {
            ready = ready_at;
            origin = from;
            word = bits;
            marks = with;
        }
    };

    [[gnu::always_inline]] void take_replayed(Issue& issue) {
        issue.word = replay_buffer_[replay_index_++ % replay_buffer_.size()];
        issue.origin = replay_.origin;
        taken_marks_ = --left_to_replay_ == 0 ? replay_.marks : replay_.marks & ~kEndsPush;
    }

    [[gnu::always_inline]] bool take_pushed(Cycle now, Issue& issue) {
        if (pushed_.empty()) {
            return false;
        }
        const Entry& entry = pushed_.front();
        const Cycle leaves_at = std::max({expander_free_at_, entry.ready, mop_bubble_until_});
        if (leaves_at > now || opcode_of(entry.word) <= Opcode::Resourcedecl) {
            return false;
        }
        issue.word = entry.word;
        issue.origin = entry.origin;
        taken_marks_ = kEndsPush;
        pushed_.pop();
        expander_free_at_ = with_greatest_lead(leaves_at, now) + 1;
        return true;
    }

    // Any word of a MOP but its last.
    [[gnu::always_inline]] bool take_from_mop(Cycle now, Issue& issue) {
        const uint32_t word = *(expansion_.end() - expansion_left_);
        if (expansion_left_ == 1 || expander_free_at_ > now || opcode_of(word) == Opcode::Replay) {
            return false;
        }
        --expansion_left_;
        issue.word = word;
        issue.origin = expansion_origin_;
        taken_marks_ = kFromMop;
        expander_free_at_ = with_greatest_lead(expander_free_at_, now) + 1;
        return true;
    }

    // The MOP expander may have been ahead of the wait gate by as much as the FIFO between them holds.
    Cycle with_greatest_lead(Cycle earliest, Cycle now) const {
        const Cycle lead = state_.timing.expanded_fifo_entries - expanded_.size();
        return std::max(earliest + lead, now) - lead;
    }

    bool take_through_expanders(Cycle now, Issue& issue);
    bool expand(Cycle now, Entry& out);
    void expand_ahead(Cycle now);
    void consume(const Entry& entry, Cycle now);
    void start_mop(const Entry& entry, Cycle now);
    void finish_mop(Cycle now);
    void start_replay(Entry entry, Cycle now);
    void untrack(Cycle now) {
        if (places_awaited_ > 1) {
            --places_awaited_;
        } else {
            places_awaited_ = 0;
            room.notify(now + 1);
        }
        if (--tracked_ == 0) {
            drained.notify(now + 1);
        }
    }

    TensixState& state_;
    Ring<Entry, 64> pushed_;
    Ring<Entry, 32> expanded_;
    uint32_t capacity_;
    uint32_t tracked_ = 0;
    uint32_t places_awaited_ = 0;
    Cycle last_arrival_ = 0;
    uint8_t taken_marks_ = 0;
    bool expanders_idle_ = false;  // whatever may give them work clears this
    ResourceDeclarations declarations_;

    MopRegisters mop_registers_{};
    uint32_t mop_mask_high_ = 0;
    uint32_t unexpanded_mops_ = 0;
    bool core_awaits_mops_ = false;
    std::vector<uint32_t> expansion_;
    uint32_t expanded_mop_ = 0;  // the MOP that expansion_ stands for under the present registers, or 0
    uint32_t expansion_left_ = 0;
    Origin expansion_origin_;
    Cycle expander_free_at_ = 0;
    Cycle mop_bubble_until_ = 0;

    std::array<uint32_t, 32> replay_buffer_{};
    Entry replay_{};  // the REPLAY in progress
    uint32_t replay_index_ = 0;
    uint32_t left_to_replay_ = 0;
    uint32_t left_to_record_ = 0;
    Cycle replay_busy_until_ = 0;
    Cycle next_replay_from_ = 0;
};

}  // namespace tilesim
