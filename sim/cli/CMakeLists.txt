file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tilesim ${sources})
target_link_libraries(tilesim PRIVATE tilesim_run Boost::program_options)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS "TILESIM_VERSION=\"${PROJECT_VERSION}\"")
