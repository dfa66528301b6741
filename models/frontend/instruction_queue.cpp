#include "models/frontend/instruction_queue.h"

namespace tilesim {

bool InstructionQueue::take(Cycle now, Issue& issue) {
    while (left_to_replay_ == 0) {
        run_mop_expander(now);
        if (expanded_.empty() || expanded_.front().ready > now) {
            return false;
        }
        const Entry& entry = expanded_.front();
        expanded_.pop();
        if (left_to_record_ != 0) {
            --left_to_record_;
            replay_buffer_[replay_index_++ % replay_buffer_.size()] = entry.word;
            if (op::Replay::decode(replay_.word).execute == 0) {
                taken_ends_push_ = entry.ends_push;
                pass(now);
                continue;
            }
        } else if (opcode_of(entry.word) == Opcode::Replay) {
            start_replay(entry, now);
            continue;
        }
        issue.word = entry.word;
        issue.origin = entry.origin;
        taken_ends_push_ = entry.ends_push;
        return true;
    }
    issue.word = replay_buffer_[replay_index_++ % replay_buffer_.size()];
    issue.origin = replay_.origin;
    taken_ends_push_ = --left_to_replay_ == 0 && replay_.ends_push;
    return true;
}

Cycle InstructionQueue::next_arrival() {
    if (!expanded_.empty()) {
        return expanded_.front().ready;
    }
    return pushed_.empty() ? kNever : pushed_.front().ready;
}

void InstructionQueue::set_mop_register(unsigned index, uint32_t value, Cycle now) {
    run_mop_expander(now);  // a MOP that has reached the expander by now saw the old value
    mop_registers_[index] = value;
    expanded_mop_ = 0;
}

Cycle InstructionQueue::mops_expanded_at(Cycle now) {
    run_mop_expander(now);
    if (unexpanded_mops_ == 0) {
        return mop_bubble_until_;
    }
    return last_arrival_ > now ? last_arrival_ : kNever;
}

void InstructionQueue::run_mop_expander(Cycle now) {
    const auto emit = [this, now](Origin origin, uint32_t word, bool ends_push) {
        const Cycle ready = std::max(expander_free_at_, now);
        expander_free_at_ = ready + 1;
        expanded_.grow().set(ready, origin, word, ends_push);
    };
    while (expanded_.size() < state_.timing.expanded_fifo_entries) {
        if (expansion_left_ != 0) {
            const uint32_t word = expansion_[expansion_.size() - expansion_left_];
            emit(expansion_origin_, word, --expansion_left_ == 0);
            if (expansion_left_ == 0) {
                finish_mop(now);
            }
            continue;
        }
        if (pushed_.empty() || pushed_.front().ready > now) {
            return;
        }
        const Entry& entry = pushed_.front();
        pushed_.pop();
        const Opcode opcode = entry.origin.core == Core::Brisc ? Opcode::Nop : opcode_of(entry.word);
        if (opcode == Opcode::Mop) {
            start_mop(entry, now);
        } else if (opcode == Opcode::MopCfg) {
            mop_mask_high_ = op::MopCfg::decode(entry.word).mask_high;
            expanded_mop_ = 0;
            untrack(now);
        } else if (opcode == Opcode::Resourcedecl) {
            untrack(now);  // it informs automatic TTSync alone
        } else {
            expander_free_at_ = std::max(expander_free_at_, mop_bubble_until_);
            emit(entry.origin, entry.word, true);
        }
    }
}

void InstructionQueue::start_mop(const Entry& entry, Cycle now) {
    if (entry.word != expanded_mop_) {
        expand_mop(op::Mop::decode(entry.word), mop_mask_high_, mop_registers_, expansion_);
        expanded_mop_ = entry.word;
    }
    expansion_left_ = expansion_.size();
    expansion_origin_ = entry.origin;
    if (expansion_.empty()) {
        state_.events.report(now, entry.origin, Rule::EmptyMop);
        finish_mop(now);
        untrack(now);
    }
}

void InstructionQueue::finish_mop(Cycle now) {
    mop_bubble_until_ = expander_free_at_ + state_.timing.mop_exit_bubble;
    if (--unexpanded_mops_ == 0) {
        mops_expanded.notify(now);
    }
}

void InstructionQueue::start_replay(const Entry& entry, Cycle now) {
    const auto op = op::Replay::decode(entry.word);
    replay_ = entry;
    replay_index_ = op.first;
    (op.load != 0 ? left_to_record_ : left_to_replay_) = op.count != 0 ? op.count : 64;
    if (op.load != 0 && entry.ends_push) {
        untrack(now);
    }
}

void InstructionQueue::untrack(Cycle now) {
    room.notify(now + 1);
    if (--tracked_ == 0) {
        drained.notify(now + 1);
    }
}

}  // namespace tilesim
