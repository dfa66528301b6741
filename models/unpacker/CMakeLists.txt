tilesim_library(unpacker tilesim_state tilesim_formats PkgConfig::systemc)
