tilesim_library(regress tilesim_run)
set_source_files_properties(selection.cpp PROPERTIES COMPILE_DEFINITIONS "TILESIM_VERSION=\"${PROJECT_VERSION}\"")
