tilesim_library(job tilesim_trace tilesim_isa fmt::fmt nlohmann_json::nlohmann_json)
