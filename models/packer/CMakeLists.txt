tilesim_library(packer tilesim_state tilesim_formats PkgConfig::systemc)
# Pairing scalar fields into vectors only adds store-forwarding stalls here.
target_compile_options(tilesim_packer PRIVATE -fno-tree-slp-vectorize)
