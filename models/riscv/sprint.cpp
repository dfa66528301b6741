#include "models/riscv/sprint.h"

#include "models/riscv/riscv_core.h"

namespace tilesim {

void Sprint::ask_for_run() {
    waits_left_ = patience_;
    if (state_.scheduler.only_cores_are_awake() && !state_.events.tracing_cores()) {
        is_wanted_ = true;
        state_.scheduler.yield_after(state_.scheduler.last_activity());
    }
}

void Sprint::run() {
    is_wanted_ = false;
    const Scheduler& scheduler = state_.scheduler;
    bool can_run = scheduler.only_cores_are_awake() && !state_.events.tracing_cores();
    for (unsigned core = 0; core < kCoreCount; ++core) {
        can_run = can_run && (!is_awake(core) || cores_[core].can_sprint());
    }
    first_ = scheduler.next_due();
    if (!can_run || first_ >= scheduler.last_cycle()) {
        return;
    }
    const Cycle last = std::min(first_ + length_, scheduler.last_cycle());
    run_through(last);
    if (last_ != last) {
        back_off();
        return;
    }
    length_ = std::min(2 * length_, kLongest);
    patience_ = kLeastPatience;
    waits_left_ = 1;
}

void Sprint::repeat(Cycle last) {
    cycles_gained_ -= last_ - first_;
    undo();
    back_off();
    run_through(last);
}

// Or as far as it holds.
void Sprint::run_through(Cycle last) {
    Users users;
    users_ = &users;
    for (holds_until_ = last + 1; holds_until_ > first_; undo()) {
        last_ = holds_until_ - 1;
        users.fill(0);
        log.clear();
        const Cycle wanted = holds_until_;
        for (unsigned core = 0; core < kCoreCount && holds_until_ == wanted; ++core) {
            if (is_awake(core)) {
                own_mark_ = 1U << core;
                latest_access_ = cores_[core].reached();
                cores_[core].sprint();
            }
        }
        if (holds_until_ == wanted) {
            cycles_gained_ += last_ - first_;
            break;
        }
        if (holds_until_ < first_ + kShortest) {
            holds_until_ = 0;
        }
    }
    users_ = nullptr;
}

void Sprint::undo() {
    const auto mark_lines = [this](bool as_present) {
        for (RiscvCore& core : cores_) {
            core.code().mark_lines(as_present);
        }
    };
    mark_lines(false);
    log.undo();
    mark_lines(true);
    last_ = 0;
    for (unsigned core = 0; core < kCoreCount; ++core) {
        if (is_awake(core)) {
            state_.scheduler.postpone(ActorId::Brisc + core, cores_[core].reached());
        }
    }
}

// What has been undone must stay small beside what ran in between.
void Sprint::back_off() {
    length_ = std::max(length_ / 4, kShortest);
    waits_left_ = patience_ = std::min(2 * patience_, kMostPatience);
}

bool RiscvCore::can_sprint() const { return mode_ == Mode::Running && posted_.empty() && can_fetch(pc_); }

// Keeps all that the core can change in itself, but for its predictions, which it logs as it goes.
void RiscvCore::sprint() {
    UndoLog& log = sprint_.log;
    [&log](auto&... parts) { (log.keep(parts), ...); }(pc_, cycle_, retired_less_position_, x_, ready_at_,
                                                       all_ready_at_, redirected_at_, unpredicted_until_, lsu_, poll_);
    log.keep(local_ram_.data(), local_ram_bytes_);
    code_.keep(log);
    // Even a core that is beyond the sprint may have been woken for a cycle within it.
    scheduler().postpone(actor_id(), sprint_.covers(cycle_) ? execute<Pace::Sprint>() : cycle_);
}

}  // namespace tilesim
