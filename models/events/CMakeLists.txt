tilesim_library(events tilesim_isa)
