tilesim_test(trace tilesim_trace tilesim_test_workspace nlohmann_json::nlohmann_json)

foreach(suite command reference perfetto page)
    add_test(NAME trace.${suite} COMMAND "${PYTHON}" -B -m unittest -v ${suite}_test
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(trace.${suite} PROPERTIES
        ENVIRONMENT "TILESIM=$<TARGET_FILE:tilesim>;TILESIM_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
endforeach()
