// The instructions that a RiscvCore's loop hands over whole: atomics, fences, CSR accesses and those that stop it.
#include <fmt/core.h>

#include "models/events/unmodelled.h"
#include "models/riscv/riscv_core.h"
#include "models/spec/traits/core.h"

namespace tilesim {
namespace {

// TRISC2 has part of the vector extension, whose loads and stores share opcodes with the floating-point ones.
bool is_vector(uint32_t word) {
    const uint32_t width = word >> 12 & 7;
    return (word & 0x7f) == 0x57 || ((word & 0x5f) == 0x07 && (width == 0 || width > 4));
}

}  // namespace

RiscvCore::Outcome RiscvCore::execute_rare(const RiscvInstruction& instruction) {
    using enum RiscvOp;
    const RiscvOp op = instruction.op;
    const uint32_t a = x_[instruction.rs1];
    if (op >= AmoaddW && op <= AmomaxuW) {
        return modify_atomically(op, a, x_[instruction.rs2]);
    }
    if (op >= Csrrw && op <= Csrrci) {
        return access_csr(instruction, a);
    }
    switch (op) {
        case Fence:
        case FenceI: return fence(op);
        case Ecall:
        case Ebreak: return stop(Rule::CoreHalted, {});
        case Unknown: return stop_at_illegal(instruction.immediate);
        default: return execute_float(instruction, a);
    }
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

}  // namespace tilesim
