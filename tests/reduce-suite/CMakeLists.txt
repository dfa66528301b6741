include("${PROJECT_SOURCE_DIR}/cmake/TilesimTests.cmake")

tilesim_add_tests(reduce-suite PATHS . JOBS 2)
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT "TILESIM_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
