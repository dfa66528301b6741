tilesim_library(test_jobs tilesim_toolchain pthread)
target_compile_options(tilesim_test_jobs PRIVATE -O0)
target_compile_definitions(tilesim_test_jobs PRIVATE
    TILESIM_COMMAND="$<TARGET_FILE:tilesim>"
    TILESIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    TILESIM_TEST_CACHE="${PROJECT_BINARY_DIR}/kernel-cache")
add_dependencies(tilesim_test_jobs tilesim)
