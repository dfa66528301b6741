tilesim_test(data_flow tilesim_fuzz)

add_test(NAME analysis.why_command COMMAND "${PYTHON}" -B -m unittest -v why_command_test
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(analysis.why_command PROPERTIES
    ENVIRONMENT "TILESIM=$<TARGET_FILE:tilesim>;TILESIM_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
