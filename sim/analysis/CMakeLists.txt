# Each analysis has a folder of its own.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tilesim_analysis STATIC ${sources})
target_link_libraries(tilesim_analysis PUBLIC tilesim_run)
