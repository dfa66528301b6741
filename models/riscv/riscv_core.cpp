#include "models/riscv/riscv_core.h"

#include <fmt/core.h>

#include <utility>

#include "models/spec/timing.h"
#include "models/spec/traits/core.h"

namespace tilesim {

RiscvCore::RiscvCore(const sc_core::sc_module_name& name, Core core, TensixState& state,
                     std::span<TensixThread, kThreadCount> threads, Sprint& sprint, DecodedCode& decoder)
    : Actor(state.scheduler, actor_of(core)),
      sc_module(name),
      core_(core),
      watches_ttsync_(is_trisc() && kCoreTraits[state.spec.arch].ttsync_load_must_finish),
      state_(state),
      timing_(state.timing),
      sprint_(sprint),
      own_thread_(core == Core::Ncrisc ? nullptr : &threads[core == Core::Brisc ? 0 : thread_of(core)]),
      l1_(state.l1.data(), state.l1.size()),
      local_ram_bytes_(state.spec.core(core).local_ram_bytes),
      code_(state.l1, state.spec, core, decoder),
      lsu_(state.timing, options_),
      timeline_(state.events) {
    sc_assert(local_ram_bytes_ <= kMostLocalRamBytes);
}

void RiscvCore::release_reset(uint32_t pc, Cycle cycle) {
    account_until(cycle);
    mode_ = Mode::Running;
    move_to(pc & ~3U, retired());
    cycle_ = cycle;
    x_ = {};
    f_ = {};
    float_ready_at_ = {};
    ready_at_ = {};
    all_ready_at_ = 0;
    csrs_ = {};
    const CoreTraits& traits = kCoreTraits[state_.spec.arch];
    if (traits.reset_clears_local_ram) {
        std::ranges::fill(local_ram(), 0);
    }
    ttsync_load_.reset();
    invalidate_instructions();
    redirected_at_ = cycle;
    set_options(traits.cfg0_at_reset);
    std::construct_at(&lsu_, timing_, options_);
    last_register_store_leaves_ = 0;
    poll_.reset();
    wake(cycle);
}

void RiscvCore::assert_reset() {
    account_until(scheduler().last_activity());
    drop_stores(scheduler().last_activity());
    if (std::exchange(awaited_run_, 0) != 0) {
        own_thread_->await_places(0);
    }
    mode_ = Mode::Reset;
    paused_in_.reset();
    state_.write_watch.forget(core_);
}

void RiscvCore::write_instruction_ram(uint32_t offset, std::span<const uint8_t> bytes, Cycle cycle, Cause cause) {
    if (mode_ != Mode::Reset && code_.is_in_ram(pc_)) {
        state_.events.report(cycle, cause, Rule::InstructionRamInUse);
    }
    code_.write_ram(offset, bytes);
}

void RiscvCore::account_until(Cycle cycle) {
    if (!is_traced()) {
        return;
    }
    switch (mode_) {
        case Mode::Reset: timeline_.stalled(cycle, origin(), CoreStall::Reset); break;
        case Mode::Running: break;  // it has accounted for all that lies before its next turn
        case Mode::Blocked: {
            const bool pushes = push_window_at(blocked_on_) < kThreadCount;
            timeline_.stalled(cycle, origin(), pushes ? CoreStall::FifoFull : CoreStall::Register, blocked_on_);
            break;
        }
        case Mode::Polling: timeline_.stalled(cycle, origin(), CoreStall::Polling, poll_.addresses().front()); break;
        case Mode::Parked:
        case Mode::Stopped: timeline_.stalled(cycle, origin(), CoreStall::Halted);
    }
}

Cycle RiscvCore::act(Cycle now) {
    if (!posted_.empty()) {
        posted_.retry(now);
        // A core that waits may go on at any time, so its stores land no earlier than they are due.
        land_stores(mode_ == Mode::Running ? cycle_ : now);
        if (mode_ == Mode::Running && !is_turn(cycle_)) {
            return std::min(cycle_, posted_.next_due());
        }
    }
    const Cycle next = run(now);
    return std::min(next, posted_.next_due());
}

[[gnu::always_inline]] inline Cycle RiscvCore::run(Cycle now) {
    if (mode_ == Mode::Blocked) {
        if (awaited_run_ != 0) {
            if (own_thread_->awaits_places()) {
                return kNever;
            }
            push_run(now);
        }
        cycle_ = std::max(cycle_, now);
        if (is_traced()) {
            account_until(cycle_);
        }
    } else if (mode_ == Mode::Polling) {
        wake_from_poll(now);
    } else if (mode_ != Mode::Running) {
        return kNever;
    }
    mode_ = Mode::Running;
    if (!can_fetch(pc_)) {
        return stop_at_jump(pc_).cycle;
    }
    return is_traced() ? execute<Pace::Traced>() : execute<Pace::Plain>();
}

// An instruction may take several attempts, and is delayed at the first.
void RiscvCore::take_delay() {
    if (std::exchange(delay_asked_at_, retired()) != retired()) {
        wait_until(cycle_ + delays_->before_instruction(origin()), CoreStall::Fetch);
    }
}

// Charges the rounds that the core slept through.
void RiscvCore::wake_from_poll(Cycle now) {
    const auto [period, instructions] = poll_.round();
    const uint64_t rounds = now > cycle_ ? (now - cycle_ + period - 1) / period : 0;
    cycle_ += rounds * period;
    retired_less_position_ += rounds * instructions;
    account_until(cycle_);
    poll_.restart({cycle_, retired()});
    state_.write_watch.forget(core_);
}

void RiscvCore::set_options(uint32_t cfg0) {
    options_ = CoreOptions(cfg0);
    options_.fuses = options_.fuses && is_trisc();
    apply_prediction_option();
}

void RiscvCore::apply_prediction_option() { unpredicted_until_ = options_.predicts ? redirected_at_ : kNever; }

RiscvCore::Outcome RiscvCore::stop(Rule rule, const std::string& detail) {
    if (!take_turn()) {
        return Outcome::later(cycle_);
    }
    state_.events.report(cycle_, origin(), rule, detail);
    mode_ = Mode::Stopped;
    return Outcome::later(kNever);
}

[[gnu::cold]] RiscvCore::Outcome RiscvCore::stop_at_jump(uint32_t target) {
    return stop(Rule::UnmappedAccess, fmt::format("It tried to execute at {:#010x}.", target));
}

std::optional<Wait> RiscvCore::wait() const {
    Wait wait{std::string(name_of(core_)), "is running", origin(), false, Wait::Part::Core};
    if (!posted_.empty() && posted_.next_due() == kNever) {
        wait.what = "waits for " + describe(posted_.front().address);
        wait.origin.pc = posted_.front().pc;
        wait.addresses = {posted_.front().address};
        return wait;
    }
    wait.has_stores_on_the_way = !posted_.empty();
    if (mode_ != Mode::Parked && mode_ != Mode::Stopped && !scheduler().is_asleep(actor_id())) {
        wait.registers.assign(x_.begin(), x_.end() - 1);
    }
    switch (mode_) {
        case Mode::Reset: return std::nullopt;
        case Mode::Running: break;
        case Mode::Blocked:
            wait.what = "waits for " + describe(blocked_on_);
            wait.addresses = {blocked_on_};
            break;
        case Mode::Stopped: wait.what = paused_in_ ? "is paused by a debugger" : "has stopped at a finding"; break;
        case Mode::Parked:
            wait.what = "jumps to itself for ever";
            wait.finished = true;
            break;
        case Mode::Polling:
            wait.what = "polls";
            wait.addresses.assign(poll_.addresses().begin(), poll_.addresses().end());
            for (size_t i = 0; i < poll_.addresses().size(); ++i) {
                const std::string item = fmt::format(" {} (now {})", describe(poll_.addresses()[i]), poll_.values()[i]);
                if (wait.what.find(item) == std::string::npos) {
                    wait.what += (i == 0 ? "" : ",") + item;
                }
            }
    }
    return wait;
}

}  // namespace tilesim
