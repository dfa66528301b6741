#include "sim/gdb/core_view.h"

#include <cstring>

#include "models/riscv/riscv_core.h"

namespace tilesim {

namespace {

MemoryAccess access_of(uint32_t word, const CorePosition& position) {
    constexpr uint32_t kLoad = 0x03, kStore = 0x23, kFloat = 0x04, kAtomic = 0x2f;
    const uint32_t opcode = word & 0x7f;
    const bool is_load = (opcode & ~kFloat) == kLoad;
    const bool is_store = (opcode & ~kFloat) == kStore;
    if (!is_load && !is_store && opcode != kAtomic) {
        return {};
    }
    const uint32_t upper = static_cast<int32_t>(word) >> 20;
    const uint32_t offset = is_load ? upper : is_store ? (upper & ~31U) | (word >> 7 & 31) : 0;
    const uint32_t bytes = std::min(1U << (word >> 12 & 3), 4U);
    return {(position.registers[word >> 15 & 31] + offset) & -bytes, bytes, !is_store, !is_load};
}

}  // namespace

CoreView::CoreView(RiscvCore& core, const TensixState& state) : core_(core), state_(state), entries_(1) {
    entries_.front().position.retired = UINT64_MAX;  // it has yet to leave reset
}

CoreView::Entry CoreView::entry_at(const CorePosition& position) const {
    uint32_t word = 0;
    if (state_.l1.holds(position.pc(), sizeof word)) {
        std::memcpy(&word, state_.l1.data() + position.pc(), sizeof word);
    } else if (const auto code = code_from(position.pc()); !code.empty()) {
        std::memcpy(&word, code.data(), sizeof word);
    }
    Entry entry{position, access_of(word, position)};
    if (const uint32_t offset = (entry.access.address & ~3U) - RiscvCore::kLocalRamAddress;
        entry.access.writes && offset < local_ram_bytes()) {
        std::memcpy(&entry.overwritten.emplace(), &core_.local_ram()[offset], sizeof(uint32_t));
    }
    return entry;
}

bool CoreView::is_recorded(const CorePosition& position) const {
    const CorePosition& last = entries_.back().position;
    return last.retired == position.retired && last.pc() == position.pc();
}

bool CoreView::record() {
    if (const CorePosition position = core_.position(); !is_recorded(position)) {
        entries_.push_back(entry_at(position));
    }
    const MemoryAccess& access = entries_.back().access;
    return access.bytes != 0 && access.address - RiscvCore::kLocalRamAddress >= local_ram_bytes();
}

std::span<const uint8_t> CoreView::code_from(uint32_t address) const {
    const std::span<const uint8_t> ram = core_.instruction_ram();
    return ram.subspan(std::min<size_t>(address - InstructionCache::kRamAddress, ram.size()));
}

size_t CoreView::local_ram_bytes() const { return core_.local_ram().size(); }

void CoreView::read_local(uint32_t offset, std::span<uint8_t> bytes) const {
    std::vector<uint8_t> ram(core_.local_ram().begin(), core_.local_ram().end());
    for (size_t i = lead(); i-- > 0;) {
        if (const Entry& entry = entries_[i]; entry.overwritten) {
            std::memcpy(&ram[(entry.access.address & ~3U) - RiscvCore::kLocalRamAddress], &*entry.overwritten,
                        sizeof(uint32_t));
        }
    }
    std::copy_n(ram.begin() + offset, bytes.size(), bytes.begin());
}

bool CoreView::is_live() const { return lead() == 0 && is_recorded(core_.position()); }

bool CoreView::write_local(uint32_t offset, std::span<const uint8_t> bytes) {
    if (!is_live() || !core_.accept_change()) {
        return false;
    }
    std::ranges::copy(bytes, core_.local_ram().begin() + offset);
    entries_.front() = entry_at(core_.position());
    return true;
}

bool CoreView::set_register(unsigned number, uint32_t value) {
    if (position().registers.at(number) == value) {
        return true;
    }
    if (!is_live() || !core_.set_register(number, value)) {
        return false;
    }
    entries_.front() = entry_at(core_.position());
    return true;
}

}  // namespace tilesim
