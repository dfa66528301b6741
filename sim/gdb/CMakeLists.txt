tilesim_library(gdb tilesim_run)
