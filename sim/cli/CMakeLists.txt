file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/options\\.cpp$")

add_library(tilesim_options STATIC options.cpp)
target_link_libraries(tilesim_options PUBLIC tilesim_run Boost::program_options)

add_executable(tilesim-fuzz fuzz/main.cpp)
target_link_libraries(tilesim-fuzz PRIVATE tilesim_fuzz tilesim_options)

add_executable(tilesim-socket socket/main.cpp ../library/sc_main.cpp)
target_link_libraries(tilesim-socket PRIVATE tilesim_socket tilesim_options)
# The folders that TT_METAL_SIMULATOR can name.
foreach(chip blackhole wormhole)
    add_custom_command(TARGET tilesim-socket POST_BUILD
        COMMAND tilesim-socket prepare "${PROJECT_BINARY_DIR}/share/tilesim/socket/${chip}" --chip ${chip})
endforeach()

add_executable(tilesim ${sources})
target_link_libraries(tilesim PRIVATE tilesim_regress tilesim_analysis tilesim_diff tilesim_gdb tilesim_options)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS "TILESIM_VERSION=\"${PROJECT_VERSION}\"")
