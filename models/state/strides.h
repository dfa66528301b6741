#pragma once

#include "models/state/counters.h"

namespace tilesim {

// How the unpackers and the packer turn a channel's counters into an address.
struct Strides {
    uint32_t address_of(const AddressChannel& at) const {
        return base + at.y.value * y + at.z.value * z + at.w.value * w;
    }

    uint32_t base = 0;
    uint32_t y = 0;
    uint32_t z = 0;
    uint32_t w = 0;
};

}  // namespace tilesim
