#pragma once

#include <algorithm>
#include <cstdint>

namespace tilesim {

// How long items of one size take to pass a port, without a division for every instruction.
class Rate {
public:
    Rate() = default;
    Rate(uint32_t item_bytes, uint32_t bytes_per_cycle)
        : scaled_cycles_((uint64_t{item_bytes} << kScale) / bytes_per_cycle) {}

    // Rounds up, and is at least one.
    uint32_t cycles_for(uint32_t items) const {
        return std::max<uint32_t>((items * scaled_cycles_ + (uint64_t{1} << kScale) - 1) >> kScale, 1);
    }

private:
    static constexpr unsigned kScale = 32;

    uint64_t scaled_cycles_ = 0;
};

}  // namespace tilesim
