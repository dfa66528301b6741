#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/isa/tensix.h"

namespace tilesim {

// The nine words through which a TRISC programs its thread's MOP expander.
using MopRegisters = std::array<uint32_t, 9>;

// Replaces `words` with the instructions that the MOP stands for.
void expand_mop(const op::Mop& mop, uint32_t mask_high, const MopRegisters& registers, std::vector<uint32_t>& words);

}  // namespace tilesim
