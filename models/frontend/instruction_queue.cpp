#include "models/frontend/instruction_queue.h"

#include "models/spec/timing.h"

namespace tilesim {

InstructionQueue::InstructionQueue(TensixState& state, unsigned thread)
    : room(state.scheduler), drained(state.scheduler), mops_expanded(state.scheduler), state_(state) {
    const Timing& timing = state.timing;
    const bool is_shorter = thread != 0 && timing.later_thread_fifo_entries != 0;
    capacity_ =
        (is_shorter ? timing.later_thread_fifo_entries : timing.thread_fifo_entries) + timing.push_queue_entries;
}

// Gives the MOP expander's next word, if it has one by now.
[[gnu::always_inline]] inline bool InstructionQueue::expand(Cycle now, Entry& out) {
    const auto emit = [&](Cycle earliest, Origin origin, uint32_t word, uint8_t marks) {
        out.set(with_greatest_lead(std::max(expander_free_at_, earliest), now), origin, word, marks);
        expander_free_at_ = out.ready + 1;
    };
    while (expansion_left_ == 0) {
        if (pushed_.empty() || pushed_.front().ready > now) {
            return false;
        }
        const Entry& entry = pushed_.front();
        pushed_.pop();
        const Opcode opcode = opcode_of(entry.word);
        const bool is_for_expander = opcode == Opcode::Mop || opcode == Opcode::MopCfg ||
                                     (opcode == Opcode::Resourcedecl && has_instruction(state_.spec.arch, entry.word));
        if (!is_for_expander || entry.origin.core == Core::Brisc) {
            emit(std::max(entry.ready, mop_bubble_until_), entry.origin, entry.word, kEndsPush);
            return true;
        }
        consume(entry, now);
    }
    const uint32_t word = *(expansion_.end() - expansion_left_);
    emit(0, expansion_origin_, word, --expansion_left_ == 0 ? kFromMop | kEndsPush : kFromMop);
    if (expansion_left_ == 0) {
        finish_mop(now);
    }
    return true;
}

// Fills the FIFO behind the MOP expander. Only a core can tell that from expanding one word at a time.
void InstructionQueue::expand_ahead(Cycle now) {
    expanders_idle_ = false;
    for (Entry entry{}; expanded_.size() < state_.timing.expanded_fifo_entries && expand(now, entry);) {
        expanded_.push(entry);
    }
}

bool InstructionQueue::take_through_expanders(Cycle now, Issue& issue) {
    expanders_idle_ = false;
    while (left_to_replay_ == 0) {
        if (core_awaits_mops_) {
            expand_ahead(now);
        }
        Entry entry{};
        if (!expanded_.empty()) {
            entry = expanded_.front();
            if (entry.ready > now) {
                return false;
            }
            expanded_.pop();
        } else if (!expand(now, entry)) {
            return false;
        } else if (entry.ready > now) {
            expanded_.push(entry);
            return false;
        }
        if (left_to_record_ != 0) {
            --left_to_record_;
            replay_buffer_[replay_index_++ % replay_buffer_.size()] = entry.word;
            if (op::Replay::decode(replay_.word).execute == 0) {
                taken_marks_ = entry.marks;
                pass(now);
                replay_busy_until_ = now + 1;
                return false;
            }
        } else if (opcode_of(entry.word) == Opcode::Replay) {
            start_replay(entry, now);
            if (replay_busy_until_ > now) {
                return false;
            }
            continue;
        }
        issue.word = entry.word;
        issue.origin = entry.origin;
        taken_marks_ = entry.marks;
        return true;
    }
    take_replayed(issue);
    return true;
}

void InstructionQueue::set_mop_register(unsigned index, uint32_t value, Cycle now) {
    expand_ahead(now);  // a MOP that has reached the expander by now saw the old value
    mop_registers_[index] = value;
    expanded_mop_ = 0;
}

Cycle InstructionQueue::mops_expanded_at(Cycle now) {
    expand_ahead(now);
    core_awaits_mops_ = unexpanded_mops_ != 0;
    if (!core_awaits_mops_) {
        return mop_bubble_until_;
    }
    return last_arrival_ > now ? last_arrival_ : kNever;
}

std::vector<uint32_t> InstructionQueue::pending_pushes(const Issue* at_gate) {
    std::vector<uint32_t> words;
    const auto add = [&words](Origin origin, uint32_t word, uint8_t marks) {
        if ((marks & kFromMop) != 0) {
            words.push_back(op::Mop{}.encode());
        } else if (origin.core != Core::Brisc) {
            words.push_back((marks & kFromReplay) != 0 ? op::Replay{}.encode() : word);
        }
    };
    const auto add_all = [&add](auto& entries) {
        for (uint32_t i = 0; i < entries.size(); ++i) {
            add(entries[i].origin, entries[i].word, entries[i].marks);
        }
    };
    if (at_gate != nullptr) {
        add(at_gate->origin, at_gate->word, taken_marks_);
    }
    if (left_to_replay_ != 0) {
        add(replay_.origin, replay_.word, replay_.marks);
    }
    add_all(expanded_);
    if (expansion_left_ != 0) {
        add(expansion_origin_, 0, kFromMop);
    }
    add_all(pushed_);
    return words;
}

void InstructionQueue::consume(const Entry& entry, Cycle now) {
    if (opcode_of(entry.word) == Opcode::Mop) {
        start_mop(entry, now);
        return;
    }
    if (opcode_of(entry.word) == Opcode::MopCfg) {
        mop_mask_high_ = op::MopCfg::decode(entry.word).mask_high;
        expanded_mop_ = 0;
    } else {
        declarations_.declare(entry.word);
    }
    untrack(now);
}

void InstructionQueue::start_mop(const Entry& entry, Cycle now) {
    if (entry.word != expanded_mop_) {
        expand_mop(op::Mop::decode(entry.word), mop_mask_high_, mop_registers_, expansion_);
        expanded_mop_ = entry.word;
    }
    expansion_left_ = expansion_.size();
    expansion_origin_ = entry.origin;
    expander_free_at_ = std::max(expander_free_at_, entry.ready);
    if (expansion_.empty()) {
        if (rule_info(Rule::EmptyMop).applies_to(state_.spec.arch)) {
            state_.events.report(now, entry.origin, Rule::EmptyMop);
        }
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

void InstructionQueue::start_replay(Entry entry, Cycle now) {
    const auto op = op::Replay::decode(entry.word);
    replay_ = entry;
    replay_.marks |= kFromReplay;
    replay_index_ = op.first;
    (op.load != 0 ? left_to_record_ : left_to_replay_) = op.count != 0 ? op.count : 64;
    if (op.load != 0) {
        replay_busy_until_ = op.execute != 0 ? now : now + 1;
        if ((entry.marks & kEndsPush) != 0) {
            untrack(now);
        }
    } else if ((entry.marks & kFromMop) == 0) {
        replay_busy_until_ = std::max(now, next_replay_from_);
        if (left_to_replay_ <= state_.timing.short_replay_length) {
            next_replay_from_ = replay_busy_until_ + left_to_replay_ + state_.timing.short_replay_bubble;
        }
    }
}

}  // namespace tilesim
