#pragma once

#include "models/spec/arch.h"

namespace tilesim {

// How the unpackers differ from chip to chip.
struct UnpackerTraits {
    bool nop_has_fields;    // UNPACR_NOP can clear and hand over at once, rather than doing one numbered operation
    bool always_throttled;  // Throttle_mode counts without ovrd_default_throttle_mode
    bool share_l1_ports;    // each is slower while the other reads
    bool has_fp8_e4m3;      // Lf8 can have four exponent bits
};

inline constexpr PerArch<UnpackerTraits> kUnpackerTraits{
    .blackhole =
        {
            .nop_has_fields = true,
            .always_throttled = false,
            .share_l1_ports = false,
            .has_fp8_e4m3 = true,
        },
    .wormhole =
        {
            .nop_has_fields = false,
            .always_throttled = true,
            .share_l1_ports = true,
            .has_fp8_e4m3 = false,
        },
};

}  // namespace tilesim
