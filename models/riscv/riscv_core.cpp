#include "models/riscv/riscv_core.h"

#include <fmt/core.h>

#include <cstring>

#include "models/events/unmodelled.h"
#include "models/spec/timing.h"

namespace tilesim {
namespace {

constexpr uint8_t kDiscardedResult = 32;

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
      threads_(threads),
      local_ram_(state.spec.core(core).local_ram_bytes),
      code_((state.l1.size() / 4 + 1) * sizeof(Slot)),  // the extra slot catches a run off the end
      l1_port_(state.timing) {}

void RiscvCore::release_reset(uint32_t pc, Cycle cycle) {
    mode_ = Mode::Running;
    pc_ = pc & ~3U;
    cycle_ = cycle;
    x_ = {};
    f_ = {};
    float_ready_at_ = {};
    ready_at_ = {};
    csrs_ = {};
    std::ranges::fill(local_ram_, 0);
    invalidate_instructions();
    l1_port_.flush();
    poll_.reset();
    wake(cycle);
}

void RiscvCore::assert_reset() {
    mode_ = Mode::Reset;
    state_.write_watch.forget(core_);
}

Cycle RiscvCore::act(Cycle now) {
    if (mode_ == Mode::Polling) {
        // Charge the rounds that it slept through.
        const auto [period, instructions] = poll_.round();
        const uint64_t rounds = now > cycle_ ? (now - cycle_ + period - 1) / period : 0;
        cycle_ += rounds * period;
        retired_ += rounds * instructions;
        poll_.restart({cycle_, retired_});
        state_.write_watch.forget(core_);
    } else if (mode_ != Mode::Running && mode_ != Mode::Blocked) {
        return kNever;
    }
    mode_ = Mode::Running;
    cycle_ = std::max(cycle_, now);
    if (!can_fetch(pc_)) {
        return stop_at_jump(pc_).cycle;
    }
    return execute();
}

RiscvCore::Outcome RiscvCore::decode(Slot& slot) {
    if (!can_fetch(pc_)) {
        return stop_at_jump(pc_);
    }
    uint32_t word = 0;
    std::memcpy(&word, state_.l1.data() + pc_, sizeof word);
    RiscvInstruction instruction = decode_riscv(word);
    const bool is_tensix = instruction.op == RiscvOp::Tensix;
    if (instruction.op == RiscvOp::Unknown ||
        (is_tensix && instruction_info(instruction.immediate).unit == Unit::Invalid)) {
        if (core_ == Core::Trisc2 && is_vector(word) && is_turn(cycle_)) {
            throw Unmodelled(
                fmt::format("the RISC-V vector instruction {:#010x} is not modelled ({})", word, name_of(core_)),
                origin());
        }
        return stop(Rule::IllegalInstruction, fmt::format("The word at {:#x} is {:#010x}.", pc_, word));
    }
    instruction.rd = instruction.rd == 0 ? kDiscardedResult : instruction.rd;
    slot.instruction = instruction;
    return {cycle_, 0, 0, true};
}

RiscvCore::Outcome RiscvCore::access_csr(const RiscvInstruction& instruction, uint32_t operand) {
    const uint32_t number = instruction.immediate & 0xfff;
    const uint32_t bits = operand | instruction.immediate >> 12;
    const Csrs::Counts counts{cycle_, retired_};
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
    return {cycle_ + state_.timing.serialize_cycles, *old, 1, true};
}

RiscvCore::Outcome RiscvCore::stop(Rule rule, const std::string& detail) {
    if (!is_turn(cycle_)) {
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
    Wait wait{std::string(name_of(core_)), "is running", origin()};
    switch (mode_) {
        case Mode::Reset: return std::nullopt;
        case Mode::Running: break;
        case Mode::Blocked: wait.what = "waits for " + describe(blocked_on_); break;
        case Mode::Stopped: wait.what = "has stopped at a finding"; break;
        case Mode::Parked:
            wait.what = "jumps to itself for ever";
            wait.finished = true;
            break;
        case Mode::Polling:
            wait.what = "polls";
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
