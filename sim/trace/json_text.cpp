#include "sim/trace/json_text.h"

#include <nlohmann/json.hpp>

namespace tilesim {

std::string json_string(std::string_view text) {
    return text.empty() ? "null" : nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace tilesim
