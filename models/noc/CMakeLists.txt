tilesim_library(noc tilesim_state PkgConfig::systemc)
