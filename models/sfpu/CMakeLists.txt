tilesim_library(sfpu tilesim_state PkgConfig::systemc)
