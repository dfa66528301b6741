#pragma once

#include <cstdint>
#include <span>

namespace tilesim {

// The adders in L1's access port.
enum class Adder : uint8_t { None, Float32, Bf16, Fp16, Int32, Int8, UInt8, ClampedInt32 };

// Adds whole datums to those at `sums`.
void accumulate(Adder adder, std::span<const uint8_t> terms, uint8_t* sums);

}  // namespace tilesim
