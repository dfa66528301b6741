include(GoogleTest)

set(TILESIM_GENERATED_DIR "${PROJECT_BINARY_DIR}/generated")

add_library(tilesim_settings INTERFACE)
target_include_directories(tilesim_settings INTERFACE "${PROJECT_SOURCE_DIR}" "${TILESIM_GENERATED_DIR}")
target_compile_options(tilesim_settings INTERFACE -Wall -Wextra -Wno-missing-field-initializers)

# tilesim_library(NAME [LIBRARY...]) builds every .cpp in the current folder as tilesim_NAME.
function(tilesim_library name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_library(tilesim_${name} STATIC ${sources})
    target_link_libraries(tilesim_${name} PUBLIC tilesim_settings ${ARGN})
endfunction()

# tilesim_test(NAME [LIBRARY...]) builds every .cpp in the current folder as NAME_test and registers its cases.
function(tilesim_test name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(${name}_test ${sources})
    target_link_libraries(${name}_test PRIVATE tilesim_settings tilesim_test_main ${ARGN})
    target_compile_options(${name}_test PRIVATE -O1)
    gtest_discover_tests(${name}_test TEST_PREFIX "${name}." DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()
