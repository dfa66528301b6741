add_test(NAME socket.server COMMAND "${PYTHON}" -B -m unittest -v server_test
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(socket.server PROPERTIES
    ENVIRONMENT "TILESIM_SOCKET=$<TARGET_FILE:tilesim-socket>;TILESIM_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
