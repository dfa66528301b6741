// What the scenes for both kinds of packer share.
#pragma once

#include "sim/fuzz/scenes.h"

namespace tilesim::fuzz {

struct Conversion {
    DataFormat in;
    DataFormat out;
    bool raw = false;
};

// The defaults pack plainly.
struct Extras {
    uint32_t relu = 0;
    uint32_t accumulates = 0;
    uint32_t is_unsigned = 0;
    uint32_t first_mask = 0xffff;

    uint32_t row_mapping = 0;  // two bits for each row of a face, which choose its mask
    uint32_t rows_per_face = 16;
};

uint32_t row_bytes_of(DataFormat format);
void configure_packer(Builder& b, bool wide, Conversion conversion, const Extras& extras);
uint32_t draw_pack_modifier(Builder& b, bool strided);

// For a chip whose packers take runs of datums. Without `is_shunning`, it may read any row of Dst.
void pack_runs(Builder& b, bool wide, Conversion conversion, Extras extras, bool is_shunning);
void pack_raw_runs(Builder& b, uint32_t first_row, uint32_t rows, uint32_t address);

}  // namespace tilesim::fuzz
