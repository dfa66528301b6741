add_test(NAME checks.commands COMMAND "${PYTHON}" -B -m unittest -v hangs_test state_checks_test
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(checks.commands PROPERTIES
    ENVIRONMENT "TILESIM=$<TARGET_FILE:tilesim>;TILESIM_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
