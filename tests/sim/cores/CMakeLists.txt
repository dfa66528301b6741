add_test(NAME cores.commands COMMAND "${PYTHON}" -B -m unittest -v jobs_test images_test hangs_test tools_test
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(cores.commands PROPERTIES
    ENVIRONMENT "TILESIM=$<TARGET_FILE:tilesim>;TILESIM_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
