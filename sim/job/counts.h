#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tilesim {

std::string with_commas(uint64_t number);
std::string counted(uint64_t number, std::string_view noun);  // such as "1 error" or "1,024 values"

}  // namespace tilesim
