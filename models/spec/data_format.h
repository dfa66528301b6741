#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tilesim {

// The four-bit format codes of the hardware, under the vendor's names.
enum class DataFormat : uint8_t {
#define TILESIM_FORMAT(name, code) name = (code),
#define TILESIM_VARIANT(name, code)
#include "models/spec/data_formats.inc"
};

// Formats that software tells apart, and whose low four bits are a DataFormat.
enum class FormatVariant : uint8_t {
#define TILESIM_FORMAT(name, code)
#define TILESIM_VARIANT(name, code) name = (code),
#include "models/spec/data_formats.inc"
};

inline constexpr auto kFormatNames = [] {
    std::array<std::string_view, 32> names{};
    names[12] = "format12";
    names[13] = "format13";
#define TILESIM_FORMAT(name, code) names[code] = #name;
#define TILESIM_VARIANT TILESIM_FORMAT
#include "models/spec/data_formats.inc"
    return names;
}();

constexpr std::string_view name_of(DataFormat format) { return kFormatNames[static_cast<unsigned>(format) % 16]; }

}  // namespace tilesim
