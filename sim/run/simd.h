// Which of the host's vector instruction sets, Highway's targets, the models use. Results are the same on all.
#pragma once

#include "sim/job/names.h"

namespace tilesim {

// Gives up those that are better than the one that TILESIM_SIMD names. Throws InputError.
void limit_simd();

// Those that this host has, within that limit. The first is in use.
Names usable_simd();

}  // namespace tilesim
