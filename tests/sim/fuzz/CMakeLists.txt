tilesim_test(fuzz tilesim_fuzz)
target_compile_definitions(fuzz_test PRIVATE TILESIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
