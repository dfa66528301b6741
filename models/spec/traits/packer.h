#pragma once

#include "models/spec/arch.h"

namespace tilesim {

// How packing differs from chip to chip.
struct PackerTraits {
    unsigned packers;          // each with its own configuration and output stream
    bool has_read_interfaces;  // PACR's mask picks rows of Dst for one packer, rather than packers
    bool has_fp8_e4m3;         // Lf8 can have four exponent bits
};

inline constexpr PerArch<PackerTraits> kPackerTraits{
    .blackhole =
        {
            .packers = 1,
            .has_read_interfaces = true,
            .has_fp8_e4m3 = true,
        },
    .wormhole =
        {
            .packers = 4,
            .has_read_interfaces = false,
            .has_fp8_e4m3 = false,
        },
};

}  // namespace tilesim
