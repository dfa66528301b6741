tilesim_library(sfpu tilesim_state tilesim_isa PkgConfig::highway PkgConfig::systemc)
tilesim_vectorised(semantics.cpp)
