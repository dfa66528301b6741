// With half sync, math fills one half of Dst while the packer empties the other. Each thread tracks its own turn.
#pragma once

#include "core/job.h"

namespace tilesim::llk {

inline uint32_t dst_turn;

ALWI uint32_t dst_half() { return full_sync ? 0 : dst_turn; }
ALWI uint32_t dst_row_of(uint32_t slot) { return dst_half() * dst_half_rows + slot * tile_rows; }
ALWI void use_first_dst_half() { dst_turn = 0; }
ALWI void use_other_dst_half() { dst_turn ^= 1; }

}  // namespace tilesim::llk
