#pragma once

#include <array>
#include <cstdint>

namespace tilesim::sfpu {

// One 32-bit value for each lane. The lanes form a grid of four rows and eight columns.
constexpr unsigned kLanes = 32;
constexpr unsigned kLaneColumns = 8;
constexpr unsigned kLaneRows = kLanes / kLaneColumns;
struct alignas(64) Lanes : std::array<uint32_t, kLanes> {};

// One bit for each lane.
using LaneMask = uint32_t;
constexpr LaneMask kAllLanes = ~LaneMask{0};

inline constexpr Lanes kLaneBits = [] {
    Lanes bits{};
    for (unsigned lane = 0; lane < kLanes; ++lane) {
        bits[lane] = 1U << lane;
    }
    return bits;
}();

constexpr LaneMask lanes_if(bool condition) { return condition ? kAllLanes : 0; }
constexpr LaneMask lanes_of_row(unsigned row) { return 0xffU << row * kLaneColumns; }
constexpr LaneMask first_row_repeated(LaneMask lanes) { return (lanes & lanes_of_row(0)) * 0x01010101; }

// The fields of an FP32 value.
constexpr uint32_t kSign = 0x80000000;
constexpr uint32_t kExponent = 0x7f800000;
constexpr uint32_t kMantissa = 0x007fffff;
constexpr uint32_t kHiddenBit = 0x00800000;
constexpr int kMantissaBits = 23;
constexpr uint32_t kBias = 127;
constexpr uint32_t kFp16Rebias = kBias - 15;

}  // namespace tilesim::sfpu
