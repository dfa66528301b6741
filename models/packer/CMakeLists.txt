tilesim_library(packer tilesim_state tilesim_formats PkgConfig::systemc)
