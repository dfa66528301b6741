tilesim_library(math tilesim_state tilesim_isa tilesim_formats PkgConfig::highway PkgConfig::systemc)
tilesim_vectorised(datapath.cpp)
