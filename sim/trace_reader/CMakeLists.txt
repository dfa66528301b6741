find_package(simdjson REQUIRED)
tilesim_library(trace_reader tilesim_job simdjson::simdjson)
