#pragma once

#include "models/spec/data_format.h"

namespace tilesim {

// In L1, apart from a shared exponent.
constexpr unsigned datum_bits(DataFormat format) {
    switch (format) {
        using enum DataFormat;
        case Float32:
        case Tf32:
        case Int32: return 32;
        case Float16:
        case Float16_b:
        case UInt16: return 16;
        case Bfp4:
        case Bfp4_b: return 4;
        case Bfp2:
        case Bfp2_b: return 2;
        default: return 8;
    }
}

}  // namespace tilesim
