tilesim_library(trace tilesim_events fmt::fmt nlohmann_json::nlohmann_json)
