#include "sim/run/hang/partial_core.h"

#include "models/riscv/arithmetic.h"

namespace tilesim {

namespace {

using riscv::as_signed;
using Value = PartialCore::Value;

constexpr unsigned kReturnAddress = 1;

// The operations that polling loops are made of. Any other gives an unknown value, which is always safe.
Value compute(const RiscvInstruction& in, uint32_t a, uint32_t rs2) {
    const uint32_t b = rs2 + in.immediate;  // an instruction has one or the other
    switch (in.op) {
        using enum RiscvOp;
        case Lui:
        case Addi:
        case Add: return a + b;
        case Sub: return a - b;
        case Slti:
        case Slt: return as_signed(a) < as_signed(b);
        case Sltiu:
        case Sltu: return a < b;
        case Xori:
        case Xor: return a ^ b;
        case Ori:
        case Or: return a | b;
        case Andi:
        case And: return a & b;
        case Slli:
        case Sll: return a << b % 32;
        case Srli:
        case Srl: return a >> b % 32;
        case Srai:
        case Sra: return as_signed(a) >> b % 32;
        case Mul: return a * b;
        case Sh1add: return 2 * a + b;
        case Sh2add: return 4 * a + b;
        case Sh3add: return 8 * a + b;
        case ZextH: return a & UINT16_MAX;
        case SextH: return static_cast<int16_t>(a);
        default: return std::nullopt;
    }
}

bool is_taken(RiscvOp op, uint32_t a, uint32_t b) {
    using enum RiscvOp;
    const bool holds = op == Beq || op == Bne ? a == b : op == Blt || op == Bge ? as_signed(a) < as_signed(b) : a < b;
    return holds == (op == Beq || op == Blt || op == Bltu);
}

bool is_among(RiscvOp op, RiscvOp first, RiscvOp last) { return op >= first && op <= last; }

}  // namespace

Value PartialCore::word_at(uint32_t address, const Surroundings& surroundings) const {
    const bool is_local = surroundings.is_local(address);
    const Value start = is_local ? surroundings.own_word(address) : surroundings.shared_word(address);
    const auto own = stored_.find(address);
    return start && own != stored_.end() ? own->second : start;
}

Value PartialCore::load(const RiscvInstruction& instruction, const Surroundings& surroundings, Step& step) const {
    const Value base = x_[instruction.rs1];
    if (!base) {
        return std::nullopt;
    }
    const uint32_t address = *base + instruction.immediate;
    if (!surroundings.is_local(address)) {
        step.loaded = address & ~3U;
        step.is_understood = surroundings.is_harmless(address & ~3U, false);
    }
    const Value word = word_at(address & ~3U, surroundings);
    switch (word ? instruction.op : RiscvOp::Lw) {
        case RiscvOp::Lb: return static_cast<int8_t>(*word >> 8 * (address & 3));
        case RiscvOp::Lbu: return static_cast<uint8_t>(*word >> 8 * (address & 3));
        case RiscvOp::Lh: return static_cast<int16_t>(*word >> 8 * (address & 2));
        case RiscvOp::Lhu: return static_cast<uint16_t>(*word >> 8 * (address & 2));
        default: return word;
    }
}

void PartialCore::store(const RiscvInstruction& instruction, const Surroundings& surroundings, Step& step) {
    const Value base = x_[instruction.rs1];
    if (!base) {
        step.is_understood = false;
        return;
    }
    const uint32_t address = (*base + instruction.immediate) & ~3U;
    if (!surroundings.is_local(address)) {
        step.stored = address;
        step.is_understood = surroundings.is_harmless(address, true);
    }
    stored_[address] = instruction.op == RiscvOp::Sw ? x_[instruction.rs2] : std::nullopt;
}

PartialCore::Step PartialCore::execute(uint32_t pc, const Surroundings& surroundings) {
    using enum RiscvOp;
    const RiscvInstruction in = decode_riscv(surroundings.own_word(pc));
    const Value a = x_[in.rs1];
    const Value b = x_[in.rs2];
    Step step{.next = {pc + 4}};
    Value result;
    if (in.op == Jal || in.op == Jalr) {
        step.is_understood = a.has_value();
        step.next = {in.op == Jal ? pc + in.immediate : (a.value_or(0) + in.immediate) & ~1U};
        step.calls = in.rd == kReturnAddress ? 1 : in.rs1 == kReturnAddress ? -1 : 0;
        result = pc + 4;
    } else if (is_among(in.op, Beq, Bgeu)) {
        if (!a || !b) {
            step.next.push_back(pc + in.immediate);
        } else if (is_taken(in.op, *a, *b)) {
            step.next = {pc + in.immediate};
        }
    } else if (is_among(in.op, Lb, Lhu)) {
        result = load(in, surroundings, step);
    } else if (is_among(in.op, Sb, Sw)) {
        store(in, surroundings, step);
    } else if (in.op == Ebreak || in.op == Ecall) {
        step.next.clear();
    } else if (in.op == Tensix) {
        step.is_understood = surroundings.others_act;
    } else if (in.op == Unknown || is_among(in.op, AmoaddW, AmomaxuW) || is_among(in.op, Flw, Fsh)) {
        step.is_understood = false;
    } else if (in.op == Auipc) {
        result = pc + in.immediate;
    } else if (a && b) {
        result = compute(in, *a, *b);
    }
    if (in.rd != 0 && in.rd < x_.size()) {
        x_[in.rd] = result;
    }
    return step;
}

bool PartialCore::merge(const PartialCore& other, const Surroundings& surroundings) {
    bool has_changed = false;
    const auto meet = [&](Value& own, Value others) {
        if (own && own != others) {
            own.reset();
            has_changed = true;
        }
    };
    for (unsigned index = 0; index < x_.size(); ++index) {
        meet(x_[index], other.x_[index]);
    }
    for (const auto& [address, value] : other.stored_) {
        stored_.try_emplace(address, word_at(address, surroundings));
    }
    for (auto& [address, value] : stored_) {
        meet(value, other.word_at(address, surroundings));
    }
    return has_changed;
}

}  // namespace tilesim
