#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tilesim {

// The four-bit format codes of the hardware, under the vendor's names.
enum class DataFormat : uint8_t {
    Float32 = 0,
    Float16 = 1,
    Bfp8 = 2,
    Bfp4 = 3,
    Tf32 = 4,
    Float16_b = 5,
    Bfp8_b = 6,
    Bfp4_b = 7,
    Int32 = 8,
    UInt16 = 9,
    Lf8 = 10,
    Bfp2 = 11,
    Int8 = 14,
    Bfp2_b = 15,
};

constexpr std::string_view name_of(DataFormat format) {
    constexpr std::array<std::string_view, 16> kNames = {"Float32",  "Float16",  "Bfp8",  "Bfp4",   "Tf32", "Float16_b",
                                                         "Bfp8_b",   "Bfp4_b",   "Int32", "UInt16", "Lf8",  "Bfp2",
                                                         "format12", "format13", "Int8",  "Bfp2_b"};
    return kNames[static_cast<unsigned>(format) % kNames.size()];
}

}  // namespace tilesim
