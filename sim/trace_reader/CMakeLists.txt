tilesim_library(trace_reader tilesim_job simdjson::simdjson)
