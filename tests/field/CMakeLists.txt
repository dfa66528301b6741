tilesim_test(field tilesim_test_jobs)

foreach(name causes races wormhole)
    add_test(NAME field.${name} COMMAND "${PYTHON}" -B -m unittest -v ${name}_test
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(field.${name} PROPERTIES
        ENVIRONMENT "TILESIM=$<TARGET_FILE:tilesim>;TILESIM_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
endforeach()
