tilesim_library(noc tilesim_state tilesim_formats PkgConfig::systemc)
