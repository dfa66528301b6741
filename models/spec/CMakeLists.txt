tilesim_library(spec)
