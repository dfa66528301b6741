add_executable(grid_benchmark EXCLUDE_FROM_ALL grid.cpp ../../sim/library/sc_main.cpp)
target_link_libraries(grid_benchmark PRIVATE tilesim_settings tilesim_chip tilesim_test_assembler)
