tilesim_test(fuzzers tilesim_toolchain tilesim_diff)
target_compile_definitions(fuzzers_test PRIVATE TILESIM_FUZZ_TARGET=fuzz_instruction
    "TILESIM_EXAMPLES_DIR=\"${PROJECT_SOURCE_DIR}/examples\"")
