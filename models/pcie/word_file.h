#pragma once

#include <cstring>
#include <span>
#include <vector>

#include "models/pcie/pcie_spec.h"

namespace tilesim {

// Memory or registers that read back what was written, at a range of addresses.
class WordFile {
public:
    explicit WordFile(AddressRange range) : range_(range), bytes_(range.bytes) {}

    // These say whether the access lay inside.
    bool read(uint64_t address, std::span<uint8_t> bytes) const {
        const bool is_inside = range_.holds(address, bytes.size());
        if (is_inside) {
            std::memcpy(bytes.data(), &bytes_[address - range_.start], bytes.size());
        }
        return is_inside;
    }
    bool write(uint64_t address, std::span<const uint8_t> bytes) {
        const bool is_inside = range_.holds(address, bytes.size());
        if (is_inside) {
            std::memcpy(&bytes_[address - range_.start], bytes.data(), bytes.size());
        }
        return is_inside;
    }

    // A word outside reads as 0, and is not written.
    uint32_t word(uint64_t address) const {
        uint32_t value = 0;
        read(address, {reinterpret_cast<uint8_t*>(&value), sizeof value});
        return value;
    }
    uint64_t double_word(uint64_t address) const { return uint64_t{word(address + 4)} << 32 | word(address); }
    void set_word(uint64_t address, uint32_t value) {
        write(address, {reinterpret_cast<const uint8_t*>(&value), sizeof value});
    }

private:
    AddressRange range_;
    std::vector<uint8_t> bytes_;
};

}  // namespace tilesim
