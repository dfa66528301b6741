#include "models/unpacker/unpacker.h"

#include <fmt/core.h>

#include "models/spec/timing.h"
#include "models/state/pinned.h"

namespace tilesim {
namespace {

Cycle cycle_from(uint64_t tick) { return (tick + kTicksPerCycle - 1) / kTicksPerCycle; }

}  // namespace

Unpacker::Unpacker(Src src, TensixState& state, Cycle& both_ports_free_at)
    : Actor(state.scheduler, ActorId::Unpacker0 + static_cast<unsigned>(src)),
      state_(state),
      src_(state.src[static_cast<unsigned>(src)]),
      busy_(state.busy.unpacker[static_cast<unsigned>(src)]),
      planner_(src, state),
      writer_(src, state),
      has_room_(state.scheduler),
      contended_rate_(kTicksPerCycle, 8 * state.timing.unpack_contended_bytes_per_cycle),
      both_ports_free_at_(both_ports_free_at) {}

[[gnu::always_inline]] inline Cycle Unpacker::bank_free_from(UnpackJob::Needs needs) {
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

[[gnu::always_inline]] inline uint64_t Unpacker::ticks_lost_to_noc(const UnpackLoad& load, Cycle start) const {
    const Cycle fetched_from = start - state_.timing.unpack_fetch_latency;
    if (load.input_bits == 0 || state_.l1_traffic.is_quiet_from(fetched_from)) {
        return 0;
    }
    const uint64_t alone = uint64_t{load.cycles} * kTicksPerCycle;
    const uint64_t contended = contended_rate_.cycles_for(load.input_bits);
    return contended > alone ? state_.l1_traffic.loss(fetched_from, load.cycles, contended - alone) : 0;
}

[[gnu::always_inline]] inline Cycle Unpacker::occupy(const UnpackJob& job, Cycle ready) {
    const UnpackLoad& load = job.load;
    const uint64_t start_tick =
        std::max(free_at_tick_, std::max(ready, load.takes_both_ports ? both_ports_free_at_ : 0) * kTicksPerCycle);
    const uint64_t datum_ticks =
        uint64_t{load.cycles} * kTicksPerCycle + ticks_lost_to_noc(load, start_tick / kTicksPerCycle);
    if (load.takes_both_ports) {
        both_ports_free_at_ = (start_tick + datum_ticks) / kTicksPerCycle;
    }
    free_at_tick_ = start_tick + datum_ticks + load.exponent_ticks;
    if (state_.events.wants(interest::kOf<EngineOccupied>)) {
        const Engine engine = src_.which == Src::A ? Engine::Unpacker0 : Engine::Unpacker1;
        state_.events.emit_wanted(EngineOccupied{job.issue, engine, cycle_from(start_tick), cycle_from(free_at_tick_)});
    }
    return cycle_from(free_at_tick_);
}

[[gnu::always_inline]] inline Cycle Unpacker::schedule_write(const UnpackJob& job, Cycle ready, Cycle now) {
    oldest_done_at_ = std::max(now, occupy(job, ready) + state_.timing.unpack_write_latency);
    return oldest_commits_at_ = oldest_done_at_;
}

// The job claims its half of Dst only as it starts to write, so a client that issues soon after it gets there first.
[[gnu::noinline]] Cycle Unpacker::schedule_to_dst(const UnpackJob& job, Cycle ready, Cycle now) {
    if (now + state_.timing.unpack_dst_claim_lead < ready) {
        return ready - state_.timing.unpack_dst_claim_lead;
    }
    const uint32_t row = job.walks ? job.walk.first_output / kColumns - kRowsBeforeFirst : job.first_row;
    const unsigned half = DstHalves::half_of(row % Dst::kRows, address_unit_of(job.out_format) == sizeof(float));
    DstHalves& halves = state_.dst_halves;
    const Cycle done = schedule_write(job, std::max(ready, halves.free_for(DstClient::Unpacker, half)), now);
    halves.hold(DstClient::Unpacker, half, done);
    return done;
}

// Jobs overlap, so the start found here can lie in the past. The commit cannot.
[[gnu::always_inline]] inline Cycle Unpacker::schedule_oldest(Cycle now) {
    const UnpackJob& job = pinned(jobs_.front());
    const Cycle bank_free = bank_free_from(job.needs);
    if (bank_free == kNever) {
        src_.released.wait(actor_id());
        return kNever;
    }
    const Timing& timing = state_.timing;
    const Cycle queued = job.issue.cycle + timing.unpack_address_cycles + timing.unpack_queue_latency;
    if (job.action == UnpackJob::Action::ToSrc || job.action == UnpackJob::Action::ToDst) {
        const Cycle ready = std::max({queued + timing.unpack_fetch_latency, bank_free, clear_settles_at_});
        return job.action == UnpackJob::Action::ToDst ? schedule_to_dst(job, ready, now)
                                                      : schedule_write(job, ready, now);
    }
    oldest_done_at_ = std::max(now, occupy(job, std::max(queued, bank_free)));
    if (job.action == UnpackJob::Action::Clear) {
        clear_settles_at_ = oldest_done_at_ + timing.unpack_clear_settling_cycles;
    }
    // Shipped copies release a cleared bank a few cycles after the other one, and nothing makes them wait for it. On
    // the card that release is as slow to arrive as the first. Here it acts as it issues, so this must be as early.
    return oldest_commits_at_ = std::max(now, queued);
}

[[gnu::noinline]] void Unpacker::schedule_only_job(Cycle now) { wake(schedule_oldest(now)); }

Dispatch Unpacker::present(const Issue& issue) {
    if (jobs_.size() >= std::min(state_.timing.unpack_queue_entries, kMaxJobs)) {
        const bool lacks_bank = bank_free_from(jobs_.front().needs) == kNever;
        return Dispatch::retry_on(has_room_, issue,
                                  lacks_bank ? src_.stall_of(BankOwner::Unpacker) : Stall::UnpackerBusy);
    }
    state_.events.emit(InstructionIssued{issue});
    planner_.plan(issue, jobs_.grow());
    busy_.begin(issue.thread);
    if (jobs_.size() == 1) {
        schedule_only_job(issue.cycle);
    }
    return Dispatch::taken(issue.cycle + state_.timing.unpack_address_cycles);
}

Cycle Unpacker::act(Cycle now) {
    while (!jobs_.empty()) {
        const Cycle due = oldest_commits_at_ == kNever ? schedule_oldest(now) : oldest_commits_at_;
        if (due > now && (oldest_commits_at_ == kNever || !is_turn(due))) {
            return due;
        }
        now = std::max(now, due);
        const UnpackJob& job = pinned(jobs_.front());
        writer_.commit(job, now, oldest_done_at_);
        busy_.finish(job.issue.thread, oldest_done_at_);
        jobs_.pop();
        oldest_commits_at_ = kNever;
        has_room_.notify(now);
    }
    return kNever;
}

std::optional<Wait> Unpacker::waiting() {
    if (jobs_.empty() || oldest_commits_at_ != kNever) {
        return std::nullopt;
    }
    return Wait{fmt::format("unpacker {}", static_cast<unsigned>(src_.which)),
                fmt::format("waits for the matrix unit to release a bank of Src{}", src_.which == Src::A ? 'A' : 'B'),
                jobs_.front().issue.origin,
                false,
                Wait::Part::Unit,
                src_.stall_of(BankOwner::Unpacker),
                0,
                jobs_.front().issue.word};
}

}  // namespace tilesim
