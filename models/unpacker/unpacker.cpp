#include "models/unpacker/unpacker.h"

#include <fmt/core.h>

#include "models/spec/timing.h"

namespace tilesim {

Unpacker::Unpacker(Src src, TensixState& state)
    : Actor(state.scheduler, ActorId::Unpacker0 + static_cast<unsigned>(src)),
      state_(state),
      src_(state.src[static_cast<unsigned>(src)]),
      busy_(state.busy.unpacker[static_cast<unsigned>(src)]),
      planner_(src, state),
      writer_(src, state),
      has_room_(state.scheduler) {}

Dispatch Unpacker::present(const Issue& issue) {
    if (jobs_.size() >= std::min(state_.timing.unpack_queue_entries, kMaxJobs)) {
        const Stall no_bank = src_.which == Src::A ? Stall::SrcASpace : Stall::SrcBSpace;
        return Dispatch::retry_on(has_room_, issue, oldest_commits_at_ == kNever ? no_bank : Stall::UnpackerBusy);
    }
    state_.events.emit(InstructionIssued{issue});
    planner_.plan(issue, jobs_.grow());
    busy_.begin(issue.thread);
    if (jobs_.size() == 1) {
        wake(schedule_oldest());
    }
    return Dispatch::taken(issue.cycle + state_.timing.unpack_address_cycles);
}

Cycle Unpacker::act(Cycle now) {
    while (!jobs_.empty()) {
        const Cycle due = oldest_commits_at_ == kNever ? schedule_oldest() : oldest_commits_at_;
        if (due > now && (due == kNever || !is_turn(due))) {
            return due;
        }
        now = std::max(now, due);
        writer_.commit(jobs_.front(), now);
        busy_.finish(jobs_.front().issue.thread, now);
        jobs_.pop();
        oldest_commits_at_ = kNever;
        has_room_.notify(now);
    }
    return kNever;
}

Cycle Unpacker::bank_free_from(UnpackJob::Needs needs) {
    if (needs == UnpackJob::Needs::OwnBank) {
        return src_.usable_from(BankOwner::Unpacker);
    }
    if (needs == UnpackJob::Needs::NoBank) {
        return 0;
    }
    // The matrix unit moved on to this bank when it released the other.
    return src_.matrix_bank().owner == BankOwner::Unpacker
               ? std::max(src_.banks[0].owned_from, src_.banks[1].owned_from)
               : kNever;
}

// Jobs overlap, so the start found here can lie in the past. The commit cannot.
Cycle Unpacker::schedule_oldest() {
    const UnpackJob& job = jobs_.front();
    const Cycle bank_free = bank_free_from(job.needs);
    if (bank_free == kNever) {
        src_.released.wait(actor_id());
        return kNever;
    }
    const Timing& timing = state_.timing;
    // Inferred: a clear skips the data path. Shipped copies release the cleared bank of SrcB three cycles after the
    // other one, and nothing makes them wait for it.
    const bool clears = job.action == UnpackJob::Action::Clear;
    const Cycle fetched = job.issue.cycle + timing.unpack_address_cycles + (clears ? 0 : timing.unpack_fetch_latency);
    free_at_ = std::max({fetched, bank_free, free_at_}) + job.cycles;
    oldest_commits_at_ = free_at_ + (clears ? 0 : timing.unpack_write_latency);
    return oldest_commits_at_;
}

std::optional<Wait> Unpacker::waiting() {
    if (jobs_.empty() || oldest_commits_at_ != kNever) {
        return std::nullopt;
    }
    return Wait{fmt::format("unpacker {}", static_cast<unsigned>(src_.which)),
                fmt::format("waits for the matrix unit to release a bank of Src{}", src_.which == Src::A ? 'A' : 'B'),
                jobs_.front().issue.origin};
}

}  // namespace tilesim
