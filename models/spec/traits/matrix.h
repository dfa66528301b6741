#pragma once

#include "models/spec/arch.h"

namespace tilesim {

// How the matrix unit differs from chip to chip.
struct MatrixTraits {
    bool zeroacc_row_follows_dst_width;  // a one-row ZEROACC takes its width from the configuration
    bool pool_writes_index;              // GMPOOL can give the index of each maximum
};

inline constexpr PerArch<MatrixTraits> kMatrixTraits{
    .blackhole =
        {
            .zeroacc_row_follows_dst_width = false,
            .pool_writes_index = false,
        },
    .wormhole =
        {
            .zeroacc_row_follows_dst_width = true,
            .pool_writes_index = true,
        },
};

}  // namespace tilesim
