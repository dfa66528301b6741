#include "models/frontend/tensix_thread.h"

#include <fmt/core.h>

#include "models/events/unmodelled.h"

namespace tilesim {
namespace {

Reply done_from(Cycle cycle, const Access& access) {
    return cycle <= access.cycle ? Reply::fleeting(0) : Reply::again_at(cycle);
}

// Why an instruction holds its thread for more than a cycle.
Stall busy_with(uint32_t word) {
    switch (instruction_info(word).unit) {
        case Unit::Unpacker: return Stall::UnpackerBusy;
        case Unit::Packer: return Stall::PackerBusy;
        case Unit::Mover: return Stall::MoverBusy;
        case Unit::Config: return Stall::ConfigBusy;
        default: return Stall::ScalarBusy;
    }
}

std::string_view awaited(Stall stall) {
    switch (stall) {
        case Stall::Mutex: return "a mutex";
        case Stall::SrcAData: return "an unpacker to hand over a SrcA bank";
        case Stall::SrcBData: return "an unpacker to hand over a SrcB bank";
        case Stall::SrcASpace: return "the matrix unit to release a SrcA bank";
        case Stall::SrcBSpace: return "the matrix unit to release a SrcB bank";
        case Stall::UnpackerBusy: return "an unpacker to finish";
        case Stall::PackerBusy: return "the packer to finish";
        default: return "its turn to issue";
    }
}

}  // namespace

TensixThread::TensixThread(const sc_core::sc_module_name& name, unsigned index, TensixState& state, SyncUnit& sync,
                           const BackendUnits& units)
    : Actor(state.scheduler, ActorId::Thread0 + index),
      sc_module(name),
      state_(state),
      routes_(routes_of(state.spec.arch)),
      units_(units),
      issue_{.serial = ~uint64_t{0}, .thread = static_cast<uint16_t>(index), .arch = state.spec.arch},
      gate_(index, state, sync),
      queue_(state, index) {}

// All threads of a grid share one table, which thus stays in the host's cache.
const TensixThread::Routes& TensixThread::routes_of(Arch arch) {
    const auto list = [](Arch chip) {
        Routes routes{};
        for (uint32_t opcode = 0; opcode < routes.size(); ++opcode) {
            const uint32_t word = opcode << 24;
            routes[opcode] = {static_cast<uint16_t>(WaitGate::blockers_of(word, chip)),
                              has_instruction(chip, word) ? instruction_info(word).unit : Unit::Invalid,
                              WaitGate::is_wait(word, chip)};
        }
        return routes;
    };
    static const PerArch<Routes> kRoutes{list(Arch::Blackhole), list(Arch::Wormhole)};
    return kRoutes[arch];
}

void TensixThread::inject(DelaySource& delays) {
    for (BackendUnit*& unit : units_) {
        if (unit != nullptr) {
            unit = &delaying_units_.emplace_back(*unit, delays);
        }
    }
}

Cycle TensixThread::act(Cycle now) {
    do {
        now = step(now);
    } while (is_turn(now));
    return now;
}

// Issues an instruction if it can, and returns the cycle at which to try for the next.
[[gnu::always_inline]] inline Cycle TensixThread::step(Cycle now) {
    gate_.update(now);
    if (now < free_at_) {
        if (state_.events.tracing() && stall_ == Stall::None && now > issue_.cycle) {
            stall(busy_with(issue_.word), now, &issue_);
        }
        return free_at_;
    }
    if (!at_gate_) {
        if (!queue_.take(now, issue_)) {
            return wait_for_instruction(now);
        }
        ++issue_.serial;
        at_gate_ = true;
    }
    if (gate_.blocks(routes_[issue_.word >> 24].blockers)) {
        issue_.cycle = now;
        stall(gate_.reason(), now, &issue_);
        return gate_.opens_at();
    }
    return issue_run(now);
}

// Issues what has passed the gate, and then each next instruction that nothing can hold up or come before.
[[gnu::always_inline]] inline Cycle TensixThread::issue_run(Cycle now) {
    for (;; ++issue_.serial) {
        issue_.cycle = now;
        const Route& route = routes_[issue_.word >> 24];
        BackendUnit* unit = units_[static_cast<unsigned>(route.unit)];
        const Dispatch dispatch = unit != nullptr ? unit->present(issue_) : present_without_unit();
        if (dispatch.stall != Stall::None) {
            stall(dispatch.stall, now, &issue_);
            return std::min(dispatch.next, gate_.opens_at());
        }
        if (route.is_wait) {
            gate_.latch(issue_);
        }
        queue_.pass(now);
        stall_ = Stall::None;
        free_at_ = dispatch.next;
        // A trace is told what the thread does in the next cycle. A latched wait looks then too, so that tracing
        // changes nothing.
        if (gate_.is_latched() || state_.events.tracing()) [[unlikely]] {
            at_gate_ = starved_ = false;
            return now + 1;
        }
        now = dispatch.next;
        if (!is_turn(now) || !queue_.take_passing(now, issue_)) {
            at_gate_ = false;
            starved_ = queue_.empty();
            return starved_ ? kNever : now;
        }
    }
}

Cycle TensixThread::wait_for_instruction(Cycle now) {
    Cycle next = queue_.expanders_busy_until();
    if (next > now) {
        free_at_ = next;
        stall(Stall::Expander, now, nullptr);
    } else {
        next = queue_.next_arrival();
        stall(Stall::NoInstruction, now, nullptr);
    }
    starved_ = next == kNever;
    return std::min(next, gate_.opens_at());
}

Dispatch TensixThread::present_without_unit() {
    state_.events.emit(InstructionIssued{issue_});
    switch (instruction_info(issue_.word).unit) {
        case Unit::None: break;
        case Unit::Invalid: state_.events.report(issue_.cycle, issue_, Rule::IllegalInstruction); break;
        default:
            if (!has_instruction(issue_.arch, issue_.word)) {
                state_.events.report(issue_.cycle, issue_, Rule::ForeignInstruction);
            } else if (instruction_info(issue_.word).unit == Unit::Expander) {
                state_.events.report(issue_.cycle, issue_, Rule::ExpanderInstructionAtGate);
            } else {
                unmodelled(issue_);
            }
    }
    return Dispatch::taken(issue_.cycle + 1);
}

void TensixThread::stall(Stall reason, Cycle now, const Issue* waiting) {
    if (state_.events.tracing() && reason != stall_) {
        state_.events.emit(ThreadStalled{now, issue_.thread, reason, waiting});
    }
    stall_ = reason;
}

ThreadStalled TensixThread::standing(Cycle now) const {
    if (stall_ != Stall::None || now <= issue_.cycle) {
        return {now, issue_.thread, stall_, at_gate_ ? &issue_ : nullptr};
    }
    // Unobserved, the thread takes no turn just to find that it cannot issue.
    return now < free_at_ ? ThreadStalled{now, issue_.thread, busy_with(issue_.word), &issue_}
                          : ThreadStalled{now, issue_.thread, Stall::NoInstruction, nullptr};
}

Reply TensixThread::wait_for_mops(const Access& access) {
    const Cycle done = queue_.mops_expanded_at(access.cycle);
    return done == kNever ? Reply::again_on(queue_.mops_expanded, access.client) : done_from(done, access);
}

Reply TensixThread::wait_until_idle(const Access& access) {
    if (!queue_.empty()) {
        return Reply::again_on(queue_.drained, access.client);
    }
    auto& busy = state_.busy;
    Cycle idle = free_at_;
    for (Occupancy* unit :
         {&busy.scalar, &busy.unpacker[0], &busy.unpacker[1], &busy.packer, &busy.matrix, &busy.vector, &busy.config}) {
        idle = std::max(idle, unit->idle_at(issue_.thread, actor_of(access.client)));
    }
    return done_from(std::min(kNever, idle + state_.timing.thread_sync_latency), access);
}

std::optional<Wait> TensixThread::wait() const {
    if (!at_gate_) {
        return std::nullopt;
    }
    const bool on_counter = stall_ == Stall::Semaphore || stall_ == Stall::Stream;
    const std::string what = on_counter ? gate_.describe_awaited() : std::string(awaited(stall_));
    return Wait{.who = fmt::format("{} thread", thread_name(issue_.thread)),
                .what = fmt::format("waits at {} for {}", instruction_info(issue_.word).mnemonic, what),
                .origin = on_counter ? gate_.latched_by() : issue_.origin,
                .part = Wait::Part::Thread,
                .stall = stall_,
                .index = stall_ == Stall::Mutex ? op::Atgetm::decode(issue_.word).mutex : gate_.awaited_semaphore(),
                .word = issue_.word};
}

}  // namespace tilesim
