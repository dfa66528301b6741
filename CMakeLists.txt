cmake_minimum_required(VERSION 3.22)

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}" CACHE STRING "Compiler cache")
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
enable_testing()

file(GLOB folders CONFIGURE_DEPENDS models/*/CMakeLists.txt sim/*/CMakeLists.txt)
file(GLOB_RECURSE test_folders CONFIGURE_DEPENDS tests/CMakeLists.txt)
foreach(list_file IN LISTS folders test_folders)
    get_filename_component(folder "${list_file}" DIRECTORY)
    add_subdirectory("${folder}")
endforeach()
