tilesim_test(analysis tilesim_analysis tilesim_fuzz tilesim_test_workspace)
target_compile_definitions(analysis_test PRIVATE TILESIM_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")

add_test(NAME analysis.profile_command COMMAND "${PYTHON}" -B -m unittest -v profile_command_test
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(analysis.profile_command PROPERTIES
    ENVIRONMENT "TILESIM=$<TARGET_FILE:tilesim>;TILESIM_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
