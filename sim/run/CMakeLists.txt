tilesim_library(run tilesim_toolchain tilesim_chip ${CMAKE_DL_LIBS})
set_source_files_properties(report.cpp PROPERTIES COMPILE_DEFINITIONS "TILESIM_VERSION=\"${PROJECT_VERSION}\"")
