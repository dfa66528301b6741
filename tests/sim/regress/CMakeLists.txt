foreach(part sweeps pool results baselines engines)
    add_test(NAME regress.${part} COMMAND "${PYTHON}" -B -m unittest -v ${part}_test
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(regress.${part} PROPERTIES
        ENVIRONMENT "TILESIM=$<TARGET_FILE:tilesim>;TILESIM_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
endforeach()
