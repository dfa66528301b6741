#pragma once

#include <array>

#include "models/pcie/pcie_spec.h"

namespace tilesim {

// The header of the card's PCI configuration space. The BARs start out placed, as a host's firmware would leave them.
class ConfigSpace {
public:
    explicit ConfigSpace(const ChipSpec& chip);

    uint32_t read(uint32_t offset) const { return offset / 4 < words_.size() ? words_[offset / 4].value : 0; }
    void write(uint32_t offset, uint32_t value);

    AddressRange bar(Bar which) const;

private:
    struct Word {
        uint32_t value = 0;
        uint32_t writable = 0;
    };

    const PcieSpec& pcie_;
    std::array<Word, 16> words_{};
};

}  // namespace tilesim
