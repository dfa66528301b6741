tilesim_library(device tilesim_run tilesim_trace)
add_subdirectory(pcie)
add_subdirectory(socket)
