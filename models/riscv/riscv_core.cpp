#include "models/riscv/riscv_core.h"

#include <fmt/core.h>

#include <utility>

#include "models/events/unmodelled.h"
#include "models/spec/timing.h"
#include "models/spec/traits/core.h"

namespace tilesim {
namespace {

// TRISC2 has part of the vector extension, whose loads and stores share opcodes with the floating-point ones.
bool is_vector(uint32_t word) {
    const uint32_t width = word >> 12 & 7;
    return (word & 0x7f) == 0x57 || ((word & 0x5f) == 0x07 && (width == 0 || width > 4));
}

}  // namespace

RiscvCore::RiscvCore(const sc_core::sc_module_name& name, Core core, TensixState& state,
                     std::span<TensixThread, kThreadCount> threads)
    : sc_module(name),
      Actor(state.scheduler, actor_of(core)),
      core_(core),
      state_(state),
      timing_(state.timing),
      own_thread_(core == Core::Ncrisc ? nullptr : &threads[core == Core::Brisc ? 0 : thread_of(core)]),
      local_ram_bytes_(state.spec.core(core).local_ram_bytes),
      local_ram_(local_ram_bytes_),
      code_(state.l1, state.spec, core),
      lsu_(state.timing, options_),
      timeline_(state.events),
      watches_ttsync_(is_trisc() && kCoreTraits[state.spec.arch].ttsync_load_must_finish) {}

void RiscvCore::release_reset(uint32_t pc, Cycle cycle) {
    account_until(cycle);
    mode_ = Mode::Running;
    move_to(pc & ~3U, retired());
    cycle_ = cycle;
    x_ = {};
    f_ = {};
    float_ready_at_ = {};
    ready_at_ = {};
    csrs_ = {};
    const CoreTraits& traits = kCoreTraits[state_.spec.arch];
    if (traits.reset_clears_local_ram) {
        std::ranges::fill(local_ram_, 0);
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
    return is_traced() ? execute<true>() : execute<false>();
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

RiscvCore::Outcome RiscvCore::fetch() {
    if (!can_fetch(pc_)) {
        return stop_at_jump(pc_);
    }
    wait_until(code_.fill(pc_, cycle_, options_.prefetches && cycle_ != redirected_at_), CoreStall::Fetch);
    return {cycle_, 0, 0, true};
}

[[gnu::cold]] RiscvCore::Outcome RiscvCore::stop_at_illegal(uint32_t word) {
    const RiscvOp op = decode_riscv(word).op;
    const bool has_extensions = kCoreTraits[state_.spec.arch].has_extensions;
    if (!has_extensions && op != RiscvOp::Unknown && op != RiscvOp::Tensix) {
        return stop(Rule::ForeignInstruction,
                    fmt::format("It is {} at {:#x}.", disassemble_riscv(word, pc_, state_.spec.arch), pc_));
    }
    if (has_extensions && core_ == Core::Trisc2 && is_vector(word) && take_turn()) {
        throw Unmodelled(
            fmt::format("the RISC-V vector instruction {:#010x} is not modelled ({})", word, name_of(core_)), origin());
    }
    return stop(Rule::IllegalInstruction, fmt::format("The word at {:#x} is {:#010x}.", pc_, word));
}

RiscvCore::Outcome RiscvCore::access_csr(const RiscvInstruction& instruction, uint32_t operand) {
    const uint32_t number = instruction.immediate & 0xfff;
    const uint32_t bits = operand | instruction.immediate >> 12;
    const Csrs::Counts counts{cycle_, retired()};
    const std::optional<uint32_t> old = csrs_.read(number, counts);
    if (!old) {
        throw Unmodelled(fmt::format("CSR {:#x} is not modelled ({})", number, name_of(core_)), origin());
    }
    switch (instruction.op) {
        case RiscvOp::Csrrw:
        case RiscvOp::Csrrwi: csrs_.write(number, bits, counts); break;
        case RiscvOp::Csrrs:
        case RiscvOp::Csrrsi: csrs_.write(number, *old | bits, counts); break;
        default: csrs_.write(number, *old & ~bits, counts);
    }
    poll_.reset();
    const Outcome outcome = serialized(*old);
    set_options(csrs_.configuration());
    return outcome;
}

RiscvCore::Outcome RiscvCore::fence(RiscvOp op) {
    if (op == RiscvOp::FenceI) {
        invalidate_instructions();
    }
    wait_until(std::max(lsu_.loads_done_at(), lsu_.stores_drained_at(cycle_)), CoreStall::Serialize);
    lsu_.flush();
    return serialized(0);
}

// The next instruction waits until this one has retired, behind the loads before it.
RiscvCore::Outcome RiscvCore::serialized(uint32_t value) const {
    const Cycle retired = std::max(cycle_ + 1, lsu_.loads_done_at()) + timing_.serialize_cycles - 1;
    return {options_.serializes ? retired : cycle_ + 1, value, 1, true};
}

void RiscvCore::set_options(uint32_t cfg0) {
    options_ = CoreOptions(cfg0);
    options_.fuses = options_.fuses && is_trisc();
    unpredicted_until_ = options_.predicts ? redirected_at_ : kNever;
}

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
