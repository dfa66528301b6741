tilesim_library(chip tilesim_tile)
