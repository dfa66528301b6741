#include "models/riscv/instruction_cache.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "models/isa/tensix.h"

namespace tilesim {
namespace {

constexpr uint8_t kDiscardedResult = 32;
constexpr size_t kLineSlots = InstructionCache::kLineBytes / 4;

}  // namespace

InstructionCache::InstructionCache(const ZeroedMemory& l1, const Timing& timing)
    : l1_(l1),
      timing_(timing),
      slots_((l1.size() / 4 + 1) * sizeof(Slot)),
      sets_(timing.instruction_cache_lines / timing.instruction_cache_ways),
      lines_(size_t{sets_} * timing.instruction_cache_ways, kNoLine) {}

Cycle InstructionCache::fill(uint32_t pc, Cycle cycle, bool foreseen) {
    const uint32_t line = pc / kLineBytes;
    const size_t ways = timing_.instruction_cache_ways;
    const std::span set(&lines_[line % sets_ * ways], ways);
    if (set.front() != kNoLine) {
        for (Slot& slot : std::span(slots() + set.front() * kLineSlots, kLineSlots)) {
            slot.instruction.op = RiscvOp::Undecoded;
        }
    }
    std::shift_left(set.begin(), set.end(), 1);
    set.back() = line;
    for (uint32_t address = line * kLineBytes; address < (line + 1) * kLineBytes; address += 4) {
        Slot& slot = slots()[address / 4];
        if (slot.decoded == RiscvOp::Undecoded) {
            decode(slot, address);
        }
        slot.instruction.op = slot.decoded;
    }
    last_fill_ = foreseen ? std::max(cycle, last_fill_ + timing_.fetch_line_interval) : cycle + timing_.fetch_latency;
    return last_fill_;
}

void InstructionCache::clear() {
    slots_.clear();
    std::ranges::fill(lines_, kNoLine);
    last_fill_ = 0;
}

void InstructionCache::decode(Slot& slot, uint32_t pc) {
    uint32_t word = 0;
    std::memcpy(&word, l1_.data() + pc, sizeof word);
    RiscvInstruction instruction = decode_riscv(word);
    if (instruction.op == RiscvOp::Unknown ||
        (instruction.op == RiscvOp::Tensix && instruction_info(instruction.immediate).unit == Unit::Invalid)) {
        instruction = {RiscvOp::Unknown, 0, 0, 0, word};
    }
    instruction.rd = instruction.rd == 0 ? kDiscardedResult : instruction.rd;
    slot.instruction = instruction;
    slot.decoded = instruction.op;
}

}  // namespace tilesim
