#pragma once

#include <array>
#include <string_view>

#include "models/events/events.h"

namespace tilesim {

constexpr std::string_view name_of(Engine engine) {
    constexpr std::array<std::string_view, kEngineCount> kNames = {
        "unpacker0", "unpacker1", "matrix", "vector", "packer", "scalar", "config", "mover", "noc0", "noc1"};
    return kNames[static_cast<unsigned>(engine)];
}

}  // namespace tilesim
