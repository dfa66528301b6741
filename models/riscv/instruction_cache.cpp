#include "models/riscv/instruction_cache.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "models/isa/tensix.h"
#include "models/spec/traits/core.h"

namespace tilesim {
namespace {

constexpr uint8_t kDiscardedResult = 32;
constexpr size_t kLineSlots = InstructionCache::kLineBytes / 4;

uint32_t lines_of(Core core, const Timing& timing) {
    const bool is_small = (core == Core::Trisc1 || core == Core::Ncrisc) && timing.small_instruction_cache_lines != 0;
    return is_small ? timing.small_instruction_cache_lines : timing.instruction_cache_lines;
}

// By the order of riscv_ops.inc.
bool is_rv32im(RiscvOp op) {
    using enum RiscvOp;
    const bool is_among_them = op == Rori || op == Xnor || op == Orn || op == Andn;
    return (op >= Lui && op <= Remu && !is_among_them) || op == Ecall || op == Ebreak;
}

bool has_relative_target(RiscvOp op) { return op == RiscvOp::Jal || (op >= RiscvOp::Beq && op <= RiscvOp::Bgeu); }

size_t slots_before_l1(bool has_ram) {
    return has_ram ? -InstructionCache::index_of(InstructionCache::kRamAddress) : 0;
}

}  // namespace

InstructionCache::InstructionCache(const ZeroedMemory& l1, const ChipSpec& chip, Core core)
    : l1_(l1),
      timing_(*chip.timing),
      arch_(chip.arch),
      ram_(core == Core::Ncrisc ? kCoreTraits[arch_].ncrisc_instruction_ram_bytes : 0),
      slots_((slots_before_l1(!ram_.empty()) + l1.size() / 4 + 1) * sizeof(Slot), true),
      first_slot_(reinterpret_cast<Slot*>(slots_.data()) + slots_before_l1(!ram_.empty())),
      sets_(std::max(lines_of(core, timing_) / timing_.instruction_cache_ways, 1U)),
      lines_(size_t{sets_} * timing_.instruction_cache_ways, kNoLine) {}

inline void InstructionCache::enter_line(uint32_t line) {
    const size_t ways = timing_.instruction_cache_ways;
    const std::span set(&lines_[line % sets_ * ways], ways);
    if (set.front() != kNoLine) {
#pragma GCC unroll 4
        for (Slot& slot : std::span(slots() + set.front() * kLineSlots, kLineSlots)) {
            slot.instruction.op = RiscvOp::Undecoded;
        }
    }
    for (size_t way = ways; way-- > 0;) {  // too few to be worth a call of memmove
        std::swap(set[way], line);
    }
}

Cycle InstructionCache::fill(uint32_t pc, Cycle cycle, bool foreseen) {
    const uint32_t line = pc / kLineBytes;
    const bool is_cached = !is_in_ram(pc);
    if (is_cached) {
        enter_line(line);
    }
    Slot* const slots = slot_at(line * kLineBytes);
#pragma GCC unroll 4
    for (uint32_t index = 0; index < kLineSlots; ++index) {
        if (slots[index].decoded == RiscvOp::Undecoded) [[unlikely]] {
            decode(slots[index], line * kLineBytes + 4 * index);
        }
        slots[index].instruction.op = slots[index].decoded;
    }
    if (!is_cached) {
        return cycle;
    }
    last_fill_ = foreseen ? std::max(cycle, last_fill_ + timing_.fetch_line_interval) : cycle + timing_.fetch_latency;
    return last_fill_;
}

void InstructionCache::clear() {
    slots_.clear();
    std::ranges::fill(lines_, kNoLine);
    last_fill_ = 0;
    branches_.clear();
}

void InstructionCache::write_ram(uint32_t offset, std::span<const uint8_t> bytes) {
    std::ranges::copy(bytes, ram_.begin() + offset);
    std::fill_n(slot_at(kRamAddress + offset), bytes.size() / 4, Slot{});
}

void InstructionCache::make_room_for_branch(uint32_t pc) {
    std::erase(branches_, pc);
    if (branches_.size() == timing_.predicted_branches) {
        slot_at(branches_.front())->predicted_skip = 0;
        branches_.erase(branches_.begin());
    }
    branches_.push_back(pc);
}

void InstructionCache::decode(Slot& slot, uint32_t pc) {
    uint32_t word = 0;
    std::memcpy(&word, is_in_ram(pc) ? &ram_[pc - kRamAddress] : l1_.data() + pc, sizeof word);
    RiscvInstruction instruction = decode_riscv(word);
    const RiscvOp op = instruction.op;
    const bool has_extensions = kCoreTraits[arch_].has_extensions;
    if (!has_extensions && (op == RiscvOp::Fence || op == RiscvOp::FenceI)) {
        instruction = {RiscvOp::Addi, 0, 0, 0, 0};
    } else if (op == RiscvOp::Tensix ? instruction_info(instruction.immediate).unit == Unit::Invalid
                                     : op == RiscvOp::Unknown || !(has_extensions || is_rv32im(op))) {
        instruction = {RiscvOp::Unknown, 0, 0, 0, word};
    } else if (timing_.predicted_branches != 0 && has_relative_target(op) && instruction.immediate == 4) {
        instruction.immediate += kTakenMark;
    }
    instruction.rd = instruction.rd == 0 ? kDiscardedResult : instruction.rd;
    slot.instruction = instruction;
    slot.decoded = instruction.op;
}

}  // namespace tilesim
