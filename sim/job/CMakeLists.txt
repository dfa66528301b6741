tilesim_library(job tilesim_trace fmt::fmt nlohmann_json::nlohmann_json)
