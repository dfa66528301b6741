tilesim_library(fuzz tilesim_run)
target_compile_options(tilesim_fuzz PRIVATE -O1)
