#pragma once

#include <cstdint>

namespace tilesim::sfpu {

// a * b + c on FP32 bits, as the vector unit and the RISC-V cores round it.
uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t c);

}  // namespace tilesim::sfpu
