tilesim_library(job tilesim_events fmt::fmt nlohmann_json::nlohmann_json)
