#pragma once

#include <cstdint>
#include <cstring>

#include "models/state/dst.h"

namespace tilesim {

// The Dst rows of one instruction: one row, or an aligned four or eight.
struct DstSpan {
    static constexpr unsigned kMaxRows = 8;

    Dst& dst;
    unsigned first_row;
    int gap;  // between the fourth and the fifth row, which a swizzle parts
    unsigned first_flag;
    unsigned rows;
    bool ignores_flags = false;  // an invalid row reads as what it holds

    static DstSpan narrow(Dst& dst, DstLayout layout, unsigned row, unsigned rows) {
        const unsigned first = layout.narrow_row(row);
        return {dst, first, 0, first, rows};
    }
    static DstSpan wide(Dst& dst, DstLayout layout, unsigned row, unsigned rows) {
        const unsigned flag = layout.wide_flag_row(row);
        if (layout.swizzle) [[unlikely]] {
            const unsigned first = layout.wide_row(row);
            return {dst, first, static_cast<int>(layout.wide_row(row | 4) - first - 4), flag, rows};
        }
        return {dst, flag, 0, flag, rows};
    }

    unsigned physical_row(unsigned i) const { return first_row + i + (i < 4 ? 0 : gap); }
    Row& high(unsigned i) const { return dst.rows[physical_row(i)]; }
    Row& low(unsigned i) const { return dst.rows[physical_row(i) + DstLayout::kLowHalfOffset]; }
    bool valid(unsigned i) const { return dst.valid[first_flag + i]; }
    bool readable(unsigned i) const { return valid(i) || ignores_flags; }

    bool all_valid() const { return gather(&dst.valid[first_flag]) == kAllSet >> (64 - 8 * rows); }
    bool holds_unspecified_low_half() const {
        const uint64_t read = ignores_flags ? kAllSet : gather(&dst.valid[first_flag]);
        return (gather(&dst.low_half_unspecified[first_flag]) & read) != 0;
    }

    void set_valid(bool to) const { fill(&dst.valid[first_flag], to); }
    void set_low_half_unspecified(bool to) const { fill(&dst.low_half_unspecified[first_flag], to); }

private:
    static constexpr uint64_t kAllSet = 0x0101010101010101;

    // The rows' flags as one number. Each fixed size is a single load or store.
    uint64_t gather(const bool* flags) const {
        uint64_t bytes = 0;
        copy_flags(&bytes, flags);
        return bytes;
    }
    void fill(bool* flags, bool value) const {
        const uint64_t bytes = value ? kAllSet : 0;
        copy_flags(flags, &bytes);
    }
    void copy_flags(void* to, const void* from) const {
        if (rows == kMaxRows) {
            std::memcpy(to, from, kMaxRows);
        } else if (rows == 4) {
            std::memcpy(to, from, 4);
        } else {
            std::memcpy(to, from, 1);
        }
    }
};

}  // namespace tilesim
