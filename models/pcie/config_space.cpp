#include "models/pcie/config_space.h"

namespace tilesim {

namespace {

constexpr uint32_t kAcceleratorClass = 0x120000;
constexpr uint32_t kMemoryAndBusMaster = 0x6;
constexpr uint32_t kBarIs64Bits = 0x4;
constexpr uint32_t kBarFlags = 0xF;

// The same as ttsim's.
constexpr std::array<uint64_t, kBarCount> kBarAddresses = {0x1'0000'0000, 0x1'2000'0000, 0x8'0000'0000};

}  // namespace

ConfigSpace::ConfigSpace(const ChipSpec& chip) : pcie_(pcie_spec(chip)) {
    words_[0] = {uint32_t{chip.pci_device_id} << 16 | kPciVendorId};
    words_[1] = {kMemoryAndBusMaster, 0xFFFF};
    words_[2] = {kAcceleratorClass << 8 | pcie_.revision};
    words_[3] = {0, 0xFFFF};    // cache line size and latency timer
    words_[15] = {0xFF, 0xFF};  // no interrupt line
    for (unsigned bar = 0; bar < kBarCount; ++bar) {
        const uint64_t writable = ~(pcie_.bar_bytes[bar] - 1);
        Word* halves = &words_[config_offset_of(static_cast<Bar>(bar)) / 4];
        halves[0] = {static_cast<uint32_t>(kBarAddresses[bar]) | kBarIs64Bits, static_cast<uint32_t>(writable)};
        halves[1] = {static_cast<uint32_t>(kBarAddresses[bar] >> 32), static_cast<uint32_t>(writable >> 32)};
    }
}

void ConfigSpace::write(uint32_t offset, uint32_t value) {
    if (offset / 4 < words_.size()) {
        Word& word = words_[offset / 4];
        word.value = (word.value & ~word.writable) | (value & word.writable);
    }
}

AddressRange ConfigSpace::bar(Bar which) const {
    const uint32_t offset = config_offset_of(which);
    return {uint64_t{read(offset + 4)} << 32 | (read(offset) & ~kBarFlags),
            pcie_.bar_bytes[static_cast<unsigned>(which)]};
}

}  // namespace tilesim
