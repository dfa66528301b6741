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

    unsigned narrow_row(unsigned row) const { return remap ? remapped(row) : row; }

    // The high half of a 32-bit row. Its low half is kLowHalfOffset further on.
    unsigned wide_row(unsigned row) const { return spread(swizzle ? swizzled(narrow_row(row)) : narrow_row(row)); }
    unsigned wide_flag_row(unsigned row) const { return spread(narrow_row(row)); }

    static constexpr unsigned kLowHalfOffset = 8;

private:
    // Each run of eight blocks of eight rows is dealt out: even blocks first, then odd ones.
    static unsigned remapped(unsigned row) {
        const unsigned block = (row >> 3) & 7;
        return row + (block / 2 + block % 2 * 4 - block) * 8;
    }
    // Each run of eight groups of four rows changes order.
    static unsigned swizzled(unsigned row) {
        constexpr std::array<uint8_t, 8> kPlace = {0, 2, 1, 3, 6, 4, 7, 5};
        const unsigned group = (row >> 2) & 7;
        return row + (kPlace[group] - group) * 4;
    }
    // Leaves a gap after each block of eight rows.
    static unsigned spread(unsigned row) { return (row & 0x1f8) << 1 | (row & 0x207); }
};

// Physical rows of 16-bit cells, each with a valid flag.
struct Dst {
    static constexpr unsigned kRows = 1024;

    Dst() { valid.fill(true); }

    alignas(2 * sizeof(Row)) std::array<Row, kRows> rows{};
    std::array<bool, kRows> valid{};
    // Indexed like a 32-bit row's valid flag. A redirected 16-bit write left the low half unspecified.
    std::array<bool, kRows> low_half_unspecified{};
    // The matrix unit's lanes hold a bit from 32-bit arithmetic, which can disturb a 16-bit accumulation.
    bool wide_residue = false;
};

}  // namespace tilesim
