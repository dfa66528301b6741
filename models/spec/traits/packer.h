#pragma once

#include "models/spec/arch.h"

namespace tilesim {

// How packing differs from chip to chip.
struct PackerTraits {
    unsigned packers;  // each with its own configuration and output stream
    // A PACR takes up to four rows for one packer, whose converters work on 128 bytes at a time. Otherwise it takes
    // a run of datums for each packer that it names.
    bool has_read_interfaces;
    bool has_dst_format;               // the early conversion follows Dstacc rather than In_data_format
    bool narrows_exponents_early;      // from eight bits to Float16's five
    bool adds_bytes;                   // L1 can accumulate Int8 and UInt8
    bool largest_sum_sticks;           // an integer in L1 that has saturated stays so
    uint16_t columns_kept_when_equal;  // to some Float16 thresholds of the minimum ReLU
};

inline constexpr PerArch<PackerTraits> kPackerTraits{
    .blackhole =
        {
            .packers = 1,
            .has_read_interfaces = true,
            .has_dst_format = false,
            .narrows_exponents_early = true,
            .adds_bytes = true,
            .largest_sum_sticks = true,
            .columns_kept_when_equal = 0x00ff,
        },
    .wormhole =
        {
            .packers = 4,
            .has_read_interfaces = false,
            .has_dst_format = true,
            .narrows_exponents_early = false,
            .adds_bytes = false,
            .largest_sum_sticks = false,
            .columns_kept_when_equal = 0x0f0f,
        },
};

}  // namespace tilesim
