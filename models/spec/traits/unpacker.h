#pragma once

#include "models/spec/arch.h"

namespace tilesim {

// How the unpackers differ from chip to chip.
struct UnpackerTraits {
    bool nop_has_fields;       // UNPACR_NOP has a field for each choice, rather than one numbered operation
    bool has_wide_path;        // for 128 bytes a cycle: it reads rows in pairs, and has the x8 mode and a default mode
    bool share_l1_ports;       // at x2 and x4, each is half as fast while the other reads
    bool pads_largest_fp16;    // the largest Lf8 or Bfp8 magnitude gets a mantissa of all ones
    bool wraps_rows_of_src_a;  // rows past the last go to the first
    bool rewinds_last_writer;  // a hand-over resets the row pointer of the thread that last unpacked, not its own
};

inline constexpr PerArch<UnpackerTraits> kUnpackerTraits{
    .blackhole =
        {
            .nop_has_fields = true,
            .has_wide_path = true,
            .share_l1_ports = false,
            .pads_largest_fp16 = true,
            .wraps_rows_of_src_a = true,
            .rewinds_last_writer = false,
        },
    .wormhole =
        {
            .nop_has_fields = false,
            .has_wide_path = false,
            .share_l1_ports = true,
            .pads_largest_fp16 = false,
            .wraps_rows_of_src_a = false,
            .rewinds_last_writer = true,
        },
};

}  // namespace tilesim
