tilesim_library(run tilesim_trace tilesim_toolchain tilesim_chip tilesim_pcie PkgConfig::highway ${CMAKE_DL_LIBS})
file(GLOB parts CONFIGURE_DEPENDS checks/*.cpp hang/*.cpp)
target_sources(tilesim_run PRIVATE ${parts})
set_source_files_properties(report.cpp PROPERTIES COMPILE_DEFINITIONS "TILESIM_VERSION=\"${PROJECT_VERSION}\"")
