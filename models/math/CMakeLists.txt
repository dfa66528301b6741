tilesim_library(math tilesim_state tilesim_isa PkgConfig::highway PkgConfig::systemc)
