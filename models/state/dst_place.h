#pragma once

#include "models/state/dst.h"

namespace tilesim {

// Where a row that an unpacker or the packer names lies in Dst.
struct DstPlace {
    unsigned high;  // the physical row of its 16-bit cells, or of its high half
    unsigned flag;
};

inline DstPlace place_of(unsigned row, DstLayout layout, bool wide_view) {
    row %= Dst::kRows;
    return wide_view ? DstPlace{layout.wide_row(row), layout.wide_flag_row(row)}
                     : DstPlace{layout.narrow_row(row), layout.narrow_row(row)};
}

}  // namespace tilesim
