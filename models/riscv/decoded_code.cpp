#include "models/riscv/decoded_code.h"

#include <cstring>
#include <utility>

#include "models/isa/tensix.h"
#include "models/spec/timing.h"
#include "models/spec/traits/core.h"

namespace tilesim {
namespace {

using enum RiscvOp;

constexpr uint8_t kDiscardedResult = 32;

// By the order of riscv_ops.inc.
bool is_rv32im(RiscvOp op) {
    const bool is_among_them = op == Rori || op == Xnor || op == Orn || op == Andn;
    return (op >= Lui && op <= Remu && !is_among_them) || op == Ecall || op == Ebreak;
}

bool has_relative_target(RiscvOp op) { return op == Jal || (op >= Beq && op <= Bgeu); }

// The op that stands for the slot's, whose operands it adjusts.
RiscvOp generalize(CodeSlot& slot, uint32_t pc) {
    RiscvInstruction& instruction = slot.instruction;
    switch (instruction.op) {
        case Lui:
        case Addi: return Add;
        case Auipc: instruction.immediate += pc; return Add;
        case Slli: slot.shift = static_cast<int8_t>(std::exchange(instruction.immediate, 0)); return Add;
        case Srli: slot.shift = static_cast<int8_t>(-std::exchange(instruction.immediate, 0)); return Add;
        case Sh1add: slot.shift = 1; return Add;
        case Sh2add: slot.shift = 2; return Add;
        case Sh3add: slot.shift = 3; return Add;
        case Slti: return Slt;
        case Sltiu: return Sltu;
        case Xori: return Xor;
        case Ori: return Or;
        case Andi: return And;
        case Srai: return Sra;
        case Rori: return Ror;
        default: return instruction.op;
    }
}

}  // namespace

const DecodedCode::Line& DecodedCode::decode(uint32_t address, const uint8_t* bytes) {
    Entry& entry = reinterpret_cast<Entry*>(entries_.data())[address / kLineBytes % kEntries];
    Line& line = entry.line;
    if (line[0].is_used && entry.address == address && std::memcmp(entry.words.data(), bytes, kLineBytes) == 0) {
        return line;
    }
    entry.address = address;
    std::memcpy(entry.words.data(), bytes, kLineBytes);
    for (uint32_t index = 0; index < kLineSlots; ++index) {
        line[index] = decode_word(entry.words[index], address + 4 * index);
    }
    for (uint32_t index = 0; index + 1 < kLineSlots; ++index) {
        line[index].is_fusable = line[index].decoded == Tensix && line[index + 1].decoded == Tensix;
    }
    return line;
}

CodeSlot DecodedCode::decode_word(uint32_t word, uint32_t pc) const {
    CodeSlot slot{.instruction = decode_riscv(word), .is_used = true};
    RiscvInstruction& instruction = slot.instruction;
    const RiscvOp op = instruction.op;
    const bool has_extensions = kCoreTraits[chip_.arch].has_extensions;
    if (!has_extensions && (op == Fence || op == FenceI)) {
        instruction = {Addi, 0, 0, 0, 0};
    } else if (op == Tensix ? instruction_info(instruction.immediate).unit == Unit::Invalid
                            : op == Unknown || !(has_extensions || is_rv32im(op))) {
        instruction = {Unknown, 0, 0, 0, word};
    } else if (chip_.timing->predicted_branches != 0 && has_relative_target(op) && instruction.immediate == 4) {
        instruction.immediate += CodeSlot::kTakenMark;
    }
    instruction.rd = instruction.rd == 0 ? kDiscardedResult : instruction.rd;
    slot.decoded = instruction.op = generalize(slot, pc);
    return slot;
}

}  // namespace tilesim
