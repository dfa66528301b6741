#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "models/state/dst.h"

namespace tilesim {

// The Dst rows of one instruction: one row, or an aligned four or eight.
struct DstSpan {
    static constexpr unsigned kMaxRows = 8;

    Dst& dst;
    std::array<unsigned, 2> groups;  // where each four rows start; a swizzle parts them
    unsigned first_flag;
    unsigned rows;

    static DstSpan narrow(Dst& dst, DstLayout layout, unsigned row, unsigned rows) {
        const unsigned first = layout.narrow_row(row);
        return {dst, {first, first + 4}, first, rows};
    }
    static DstSpan wide(Dst& dst, DstLayout layout, unsigned row, unsigned rows) {
        const unsigned flag = layout.wide_flag_row(row);
        if (layout.swizzle) [[unlikely]] {
            return {dst, {layout.wide_row(row), layout.wide_row(row | 4)}, flag, rows};
        }
        return {dst, {flag, flag + 4}, flag, rows};
    }

    unsigned physical_row(unsigned i) const { return groups[i / 4] + i % 4; }
    Row& high(unsigned i) const { return dst.rows[physical_row(i)]; }
    Row& low(unsigned i) const { return dst.rows[physical_row(i) + DstLayout::kLowHalfOffset]; }
    bool valid(unsigned i) const { return dst.valid[first_flag + i]; }

    bool all_valid() const {
        const bool* flags = &dst.valid[first_flag];
        return std::find(flags, flags + rows, false) == flags + rows;
    }
    bool holds_unspecified_low_half() const {
        bool found = false;
        for (unsigned i = 0; i < rows; ++i) {
            found |= dst.low_half_unspecified[first_flag + i] && valid(i);
        }
        return found;
    }

    void set_valid(bool to) const { fill(&dst.valid[first_flag], to); }
    void set_low_half_unspecified(bool to) const { fill(&dst.low_half_unspecified[first_flag], to); }

private:
    // Each fixed size is one store.
    void fill(bool* flags, bool value) const {
        if (rows == kMaxRows) {
            std::fill_n(flags, kMaxRows, value);
        } else if (rows == 4) {
            std::fill_n(flags, 4, value);
        } else {
            *flags = value;
        }
    }
};

}  // namespace tilesim
