#pragma once

#include <cstdint>

#include "models/spec/data_format.h"

namespace tilesim {

// The unit in which the configuration gives L1 addresses, and in which the packer writes.
constexpr uint32_t kL1WordBytes = 16;

constexpr uint32_t kFaceRows = 16;

// The bytes that a datum counts for in a stride. The hardware tells them from the format code's two low bits.
constexpr uint32_t address_unit_of(DataFormat format) {
    switch (static_cast<unsigned>(format) & 3) {
        case 0: return 4;
        case 1: return 2;
        default: return 1;
    }
}

}  // namespace tilesim
