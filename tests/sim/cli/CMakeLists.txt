tilesim_test(cli tilesim_test_workspace)
add_dependencies(cli_test tilesim mock_peer)
target_compile_definitions(cli_test PRIVATE
    TILESIM_BINARY="$<TARGET_FILE:tilesim>"
    TILESIM_MOCK_PEER="$<TARGET_FILE:mock_peer>"
    TILESIM_TEST_CACHE="${CMAKE_CURRENT_BINARY_DIR}/cache")
