#pragma once

#include <string>
#include <string_view>

namespace tilesim {

// A quoted JSON string, or null for empty text. Bytes that are not UTF-8 become the replacement character.
std::string json_string(std::string_view text);

}  // namespace tilesim
