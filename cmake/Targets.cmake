include(CheckCXXCompilerFlag)
include(GoogleTest)

set(TILESIM_GENERATED_DIR "${PROJECT_BINARY_DIR}/generated")

add_library(tilesim_settings INTERFACE)
target_include_directories(tilesim_settings INTERFACE "${PROJECT_SOURCE_DIR}" "${TILESIM_GENERATED_DIR}")
target_compile_options(tilesim_settings INTERFACE -Wall -Wextra -Wno-missing-field-initializers)

# tilesim_add_folders(GLOB|GLOB_RECURSE PATTERN...) adds the folder of each CMakeLists.txt that matches.
function(tilesim_add_folders search)
    file(${search} list_files CONFIGURE_DEPENDS ${ARGN})
    foreach(list_file IN LISTS list_files)
        get_filename_component(folder "${list_file}" DIRECTORY)
        add_subdirectory("${folder}")
    endforeach()
endfunction()

# tilesim_library(NAME [LIBRARY...]) builds every .cpp in the current folder as tilesim_NAME.
function(tilesim_library name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_library(tilesim_${name} STATIC ${sources})
    target_link_libraries(tilesim_${name} PUBLIC tilesim_settings ${ARGN})
    # One set of objects serves the command and the shared libraries. Inlining goes on as in a program.
    set_target_properties(tilesim_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(tilesim_${name} PRIVATE -fno-semantic-interposition)
endfunction()

# tilesim_vectorised(SOURCE...) marks the sources that Highway compiles. GCC 12 builds each vector constant anew from an
# integer register, even within a loop. With this flag it loads them, which takes a tenth off the arithmetic's time.
set(TILESIM_LOAD_CONSTANTS "-mtune-ctrl=^inter_unit_moves_to_vec")
check_cxx_compiler_flag("${TILESIM_LOAD_CONSTANTS}" TILESIM_CAN_LOAD_CONSTANTS)
function(tilesim_vectorised)
    if(TILESIM_CAN_LOAD_CONSTANTS)
        set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "${TILESIM_LOAD_CONSTANTS}")
    endif()
endfunction()

# tilesim_test(NAME [LIBRARY...]) builds every .cpp in the current folder as NAME_test and registers its cases.
function(tilesim_test name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(${name}_test ${sources})
    target_link_libraries(${name}_test PRIVATE tilesim_settings tilesim_test_main ${ARGN})
    target_compile_options(${name}_test PRIVATE -O1)
    gtest_discover_tests(${name}_test TEST_PREFIX "${name}." DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

# tilesim_command_test(NAME SUITE) registers SUITE_test.py of the current folder, which runs the command, as NAME.SUITE.
function(tilesim_command_test name suite)
    add_test(NAME ${name}.${suite} COMMAND "${PYTHON}" -B -m unittest -v ${suite}_test
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(${name}.${suite} PROPERTIES
        ENVIRONMENT "TILESIM=$<TARGET_FILE:tilesim>;TILESIM_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
endfunction()
