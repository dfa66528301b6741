#pragma once

#include "models/spec/chip_spec.h"

namespace tilesim {

// The one thing in which the libraries differ.
const ChipSpec& own_chip();

}  // namespace tilesim
