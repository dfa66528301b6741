tilesim_library(control tilesim_state PkgConfig::systemc)
