#pragma once

#include <array>

#include "models/state/config.h"

namespace tilesim {

// How the 16-bit and the 32-bit view of Dst map to physical rows.
struct DstLayout {
    bool remap = false;
    bool swizzle = false;

    static DstLayout read(const ConfigReader& config) {
        return {config.is_set(cfg::DEST_ACCESS_CFG_remap_addrs), config.is_set(cfg::DEST_ACCESS_CFG_swizzle_32b)};
    }

    unsigned narrow_row(unsigned row) const { return remap ? rotate_three_bits_down(row, 3) : row; }

    // The high half of a 32-bit row. Its low half is kLowHalfOffset further on.
    unsigned wide_row(unsigned row) const {
        return spread(swizzle ? rotate_three_bits_down(narrow_row(row), 2) : narrow_row(row));
    }
    unsigned wide_flag_row(unsigned row) const { return spread(narrow_row(row)); }

    static constexpr unsigned kLowHalfOffset = 8;

private:
    static unsigned rotate_three_bits_down(unsigned row, unsigned lowest) {
        const unsigned bits = (row >> lowest) & 7;
        return row ^ ((bits ^ (bits >> 1 | (bits & 1) << 2)) << lowest);
    }
    // Leaves a gap after each block of eight rows.
    static unsigned spread(unsigned row) { return (row & 0x1f8) << 1 | (row & 0x207); }
};

// Physical rows of 16-bit cells, each with a valid flag.
struct Dst {
    static constexpr unsigned kRows = 1024;

    Dst() { valid.fill(true); }

    std::array<Row, kRows> rows{};
    std::array<bool, kRows> valid{};
};

}  // namespace tilesim
