tilesim_library(trace tilesim_state fmt::fmt nlohmann_json::nlohmann_json)
