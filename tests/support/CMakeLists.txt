add_library(tilesim_test_main STATIC test_main.cpp)
target_link_libraries(tilesim_test_main PUBLIC GTest::gtest GTest::gmock "${RAPIDCHECK_LIBRARY}")
target_compile_definitions(tilesim_test_main INTERFACE TILESIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_library(tilesim_test_assembler STATIC assembler.cpp)
target_link_libraries(tilesim_test_assembler PUBLIC tilesim_toolchain)
