add_test(NAME accuracy COMMAND "${PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/accuracy.py" --tilesim $<TARGET_FILE:tilesim>)
set_tests_properties(accuracy PROPERTIES ENVIRONMENT "TILESIM_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
