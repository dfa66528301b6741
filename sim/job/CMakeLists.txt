tilesim_library(job tilesim_state tilesim_isa tilesim_reference fmt::fmt nlohmann_json::nlohmann_json
    PkgConfig::yaml)
