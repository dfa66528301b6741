#include "models/riscv/instruction_cache.h"

#include <algorithm>
#include <cstring>

#include "models/spec/traits/core.h"

namespace tilesim {
namespace {

uint32_t lines_of(Core core, const Timing& timing) {
    const bool is_small = (core == Core::Trisc1 || core == Core::Ncrisc) && timing.small_instruction_cache_lines != 0;
    return is_small ? timing.small_instruction_cache_lines : timing.instruction_cache_lines;
}

size_t slots_before_l1(bool has_ram) {
    return has_ram ? -InstructionCache::index_of(InstructionCache::kRamAddress) : 0;
}

}  // namespace

InstructionCache::InstructionCache(const ZeroedMemory& l1, const ChipSpec& chip, Core core, DecodedCode& decoder)
    : l1_(l1),
      timing_(*chip.timing),
      decoder_(decoder),
      ram_(core == Core::Ncrisc ? kCoreTraits[chip.arch].ncrisc_instruction_ram_bytes : 0),
      slots_((slots_before_l1(!ram_.empty()) + l1.size() / 4 + 1) * sizeof(CodeSlot), true),
      first_slot_(reinterpret_cast<CodeSlot*>(slots_.data()) + slots_before_l1(!ram_.empty())),
      ways_(timing_.instruction_cache_ways),
      sets_(std::max(lines_of(core, timing_) / ways_, 1U)),
      lines_(size_t{sets_} * ways_, kNoLine),
      branches_(timing_.predicted_branches) {}

// The host's pages stay, as the next launch is likely to decode code in the same place.
void InstructionCache::clear() {
    for (const uint32_t address : used_lines_) {
        std::memset(slot_at(address), 0, sizeof(DecodedCode::Line));
        __builtin_prefetch(l1_.data() + (is_in_ram(address) ? 0 : address));  // here the host fetches many at once
    }
    used_lines_.clear();
    std::ranges::fill(lines_, kNoLine);
    last_fill_ = 0;
    branch_count_ = 0;
}

void InstructionCache::write_ram(uint32_t offset, std::span<const uint8_t> bytes) {
    std::ranges::copy(bytes, ram_.begin() + offset);
    for (CodeSlot& slot : std::span(slot_at(kRamAddress + offset), bytes.size() / 4)) {
        slot = {.is_used = slot.is_used};
    }
}

void InstructionCache::make_room_for_branch(uint32_t pc) {
    const std::span held(branches_.data(), branch_count_);
    auto leaving = std::ranges::find(held, pc);
    if (leaving == held.end() && held.size() < branches_.size()) {
        branches_[branch_count_++] = pc;
        return;
    }
    if (leaving == held.end()) {
        leaving = held.begin();
        slot_at(*leaving)->predicted_skip = 0;
    }
    *std::copy(leaving + 1, held.end(), leaving) = pc;
}

void InstructionCache::keep(UndoLog& log) {
    log.keep(lines_.data(), std::span(lines_).size_bytes());
    log.keep(last_fill_);
    log.keep(branch_count_);
    for (uint32_t& pc : std::span(branches_.data(), branch_count_)) {
        log.keep(pc);
        log.keep(slot_at(pc)->predicted_skip);
    }
}

void InstructionCache::mark_lines(bool as_present) {
    for (const uint32_t line : lines_) {
        if (line != kNoLine) {
            mark_line(line, as_present);
        }
    }
}

void InstructionCache::decode(uint32_t address) {
    CodeSlot* const slots = slot_at(address);
    const uint8_t* bytes = is_in_ram(address) ? &ram_[address - kRamAddress] : l1_.data() + address;
    if (!slots->is_used) {
        used_lines_.push_back(address);
    }
    std::ranges::copy(decoder_.decode(address, bytes), slots);
}

}  // namespace tilesim
