find_package(Threads REQUIRED)
tilesim_library(diff tilesim_trace tilesim_trace_reader Threads::Threads)
