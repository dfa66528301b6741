tilesim_library(tile tilesim_riscv tilesim_noc tilesim_math tilesim_sfpu tilesim_unpacker tilesim_packer)
set_source_files_properties(tile_state.cpp PROPERTIES COMPILE_DEFINITIONS "TILESIM_VERSION=\"${PROJECT_VERSION}\"")
