cmake_minimum_required(VERSION 3.22)

find_program(CCACHE ccache)
if(CCACHE)
    # With a base folder, every copy of the sources shares the cache, such as the one that pip builds.
    set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${CMAKE_CURRENT_SOURCE_DIR}" "${CCACHE}"
        CACHE STRING "Compiler cache")
endif()
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Release flags")

project(tilesim VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

tilesim_add_folders(GLOB models/*/CMakeLists.txt sim/*/CMakeLists.txt)
include(cmake/Library.cmake)
include(cmake/Install.cmake)

if(TILESIM_BUILD_TESTS)
    enable_testing()
    tilesim_add_folders(GLOB_RECURSE tests/CMakeLists.txt)
endif()
