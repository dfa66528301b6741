# find_package(tilesim) gives tilesim::tilesim (the command), tilesim::library and tilesim_add_tests().
include("${CMAKE_CURRENT_LIST_DIR}/tilesimTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TilesimTests.cmake")
