#include "models/packer/packer.h"

#include "models/packer/pack_start.h"
#include "models/spec/timing.h"
#include "models/spec/traits/packer.h"
#include "models/state/pinned.h"

namespace tilesim {

Packer::Packer(const sc_core::sc_module_name& name, TensixState& state)
    : sc_module(name),
      Actor(state.scheduler, ActorId::Packer),
      state_(state),
      takes_runs_(!kPackerTraits[state.spec.arch].has_read_interfaces),
      pipeline_(state) {}

// What a tile's rows have lost is charged to its end.
Cycle Packer::cycles_lost_to_noc(const PackJob::TileEnd& end, Cycle now) const {
    const Cycle from = now - std::min<Cycle>(now, end.tile_cycles);
    if (end.contended_tile_cycles <= end.tile_cycles || state_.l1_traffic.is_quiet_from(from)) {
        return 0;
    }
    return state_.l1_traffic.loss(from, end.tile_cycles, end.contended_tile_cycles - end.tile_cycles);
}

// The thread goes on as soon as the packers have taken the instruction. All its jobs share their times.
[[gnu::noinline]] Dispatch Packer::present_runs(const Issue& issue) {
    PackRuns& runs = pipeline_.runs();
    if (issue.cycle < free_at_) {
        return Dispatch::retry_at(free_at_, Stall::PackerBusy);
    }
    if (runs.has_job()) {
        return Dispatch::retry_at(std::max(last_write_at_, issue.cycle + 1), Stall::PackerBusy);
    }
    state_.events.emit(InstructionIssued{issue});
    // Jobs on their way share the settings that this instruction is about to sample afresh.
    if (converted_ < in_flight_.size()) {
        converted_ = pipeline_.convert_due(in_flight_, converted_, issue.cycle);
    }
    const PackRuns::Load load = runs.start(issue);
    free_at_ = issue.cycle + load.cycles;
    runs_read_at_ = free_at_ - 1;
    Cycle writes_at = runs_read_at_ + state_.timing.pack_read_latency + state_.timing.pack_write_latency;
    if (load.ends_tile) {
        const Cycle lost = cycles_lost_to_noc(load.end, issue.cycle);
        free_at_ = std::max(free_at_, issue.cycle + load.end.cycles + lost);
        writes_at += load.end.latency + lost;
    }
    if (state_.events.wants(interest::kOf<EngineOccupied>)) {
        state_.events.emit_wanted(EngineOccupied{issue, Engine::Packer, issue.cycle, free_at_});
    }
    if (runs.has_job()) {
        last_write_at_ = std::max(writes_at, last_write_at_);
        state_.busy.packer.begin(issue.thread);
        runs.queue_jobs(in_flight_, runs_read_at_, last_write_at_);
        wake(std::max(runs_read_at_, issue.cycle + 1));
    }
    return Dispatch::taken(issue.cycle + 1);
}

[[gnu::noinline]] Cycle Packer::act_on_runs(Cycle now) {
    while (true) {
        if (converted_ < in_flight_.size()) {
            converted_ = pipeline_.convert_due(in_flight_, converted_, now);
        }
        if (converted_ > 0 && in_flight_.front().writes_at <= now) {
            converted_ = pipeline_.write_due(in_flight_, converted_, now);
        }
        if (in_flight_.full() || !pipeline_.runs().has_job()) {
            break;
        }
        pipeline_.runs().queue_jobs(in_flight_, runs_read_at_, last_write_at_);
    }
    if (in_flight_.empty()) {
        return kNever;
    }
    const Cycle reads_at = converted_ < in_flight_.size() ? in_flight_[converted_].reads_at : kNever;
    return std::min(reads_at, in_flight_.front().writes_at);
}

Dispatch Packer::present(const Issue& issue) { return takes_runs_ ? present_runs(issue) : present_rows(issue); }

[[gnu::noinline, gnu::flatten]] Dispatch Packer::present_rows(const Issue& issue) {
    if (in_flight_.full()) {
        const Cycle has_room = std::max(in_flight_.front().writes_at, issue.cycle + 1);
        wake(has_room);
        return Dispatch::retry_at(has_room, Stall::PackerBusy);
    }
    if (issue.cycle < free_at_) {
        return Dispatch::retry_at(free_at_, Stall::PackerBusy);
    }
    state_.events.emit(InstructionIssued{issue});
    PackJob& job = pinned(in_flight_.grow());
    pipeline_.start(issue, job);

    const Timing& timing = state_.timing;
    Cycle start = issue.cycle;
    const Cycle half_free = state_.dst_halves.free_for(DstClient::Packer, job.dst_half);
    if (half_free > start + timing.pack_read_latency && job.rows != 0) [[unlikely]] {
        start = half_free - timing.pack_read_latency;
    }
    const Cycle accepted = start + job.cycles;
    free_at_ = accepted;
    job.reads_at = accepted - 1 + timing.pack_read_latency;
    Cycle writes_at = job.reads_at + timing.pack_write_latency;
    if (job.ends_tile) {
        const Cycle lost = cycles_lost_to_noc(job.end, accepted);
        free_at_ = start + job.end.cycles + lost;
        writes_at += job.end.latency + lost;
    }
    job.writes_at = last_write_at_ = std::max(writes_at, last_write_at_);
    if (converted_ + 1 == in_flight_.size()) {  // otherwise it is due for an older job
        wake(job.reads_at);
    }
    if (state_.events.wants(interest::kOf<EngineOccupied>)) {
        state_.events.emit_wanted(EngineOccupied{issue, Engine::Packer, start, free_at_});
    }

    state_.busy.packer.begin(issue.thread);
    if (held_) {
        state_.busy.packer.finish(held_->thread, accepted);
        held_.reset();
    }
    if (job.hangs) {
        state_.busy.packer.begin(issue.thread);
        hung_ = issue;
        free_at_ = kNever;
    } else if (job.holds_output) {
        state_.busy.packer.begin(issue.thread);
        held_ = issue;
    }
    return Dispatch::taken(accepted);
}

// A PACR on its way to Dst holds nothing yet, but a run of them keeps its half once the first has got there.
inline void Packer::hold_dst() {
    const PackJob& reading = in_flight_[converted_ - 1];
    const PackJob& next = in_flight_[converted_];
    const PackJob& last = in_flight_.back();
    if (reading.rows != 0 && next.reads_at - next.cycles == reading.reads_at && last.dst_half == reading.dst_half) {
        state_.dst_halves.hold(DstClient::Packer, reading.dst_half, last.reads_at + 1);
    }
}

Cycle Packer::act(Cycle now) { return takes_runs_ ? act_on_runs(now) : act_on_rows(now); }

[[gnu::noinline]] Cycle Packer::act_on_rows(Cycle now) {
    if (converted_ < in_flight_.size()) {
        converted_ = pipeline_.convert_due(in_flight_, converted_, now);
    }
    if (converted_ > 0 && converted_ < in_flight_.size()) {
        hold_dst();
    }
    if (converted_ > 0 && in_flight_.front().writes_at <= now) {
        converted_ = pipeline_.write_due(in_flight_, converted_, now);
    }
    if (in_flight_.empty()) {
        return kNever;
    }
    return converted_ < in_flight_.size() ? in_flight_.back().reads_at : in_flight_.back().writes_at;
}

void Packer::add_waits(std::vector<Wait>& waits) const {
    if (hung_) {
        waits.push_back({"packer", "never finishes a PACR with this In_data_format", hung_->origin});
    } else if (held_) {
        waits.push_back(
            {"packer", "stays busy with a 32-bit PACR without Last until another PACR starts", held_->origin});
    }
}

}  // namespace tilesim
