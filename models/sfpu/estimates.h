#pragma once

#include <array>
#include <cstdint>

// SFPARECIP's tables, which the upper 16 bits of an FP32 magnitude index. Entries are upper halves too.
namespace tilesim::sfpu {

// The mantissa of the reciprocal, rounded, of the middle of each of 128 intervals between 1 and 2.
inline constexpr auto kReciprocalMantissas = [] {
    std::array<uint32_t, 128> mantissas{};
    for (uint32_t i = 0; i < mantissas.size(); ++i) {
        mantissas[i] = ((1U << 17) / (257 + 2 * i) + 1) / 2 - 128;
    }
    return mantissas;
}();

// The exponential, truncated, of each BF16 value from 1/64 up to 2.
constexpr uint32_t kFirstExponentialInput = 0x3c80;
using ExponentialTable = std::array<uint32_t, 0x4000 - kFirstExponentialInput>;
const ExponentialTable& exponentials();

}  // namespace tilesim::sfpu
