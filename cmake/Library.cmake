# libtilesim.so: the models, and all that it takes to run a job, for other programs.
add_library(tilesim_shared SHARED sim/library/sc_main.cpp)
set_target_properties(tilesim_shared PROPERTIES
    OUTPUT_NAME tilesim
    EXPORT_NAME library
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(tilesim_shared INTERFACE cxx_std_20)
target_link_options(tilesim_shared PRIVATE LINKER:-Bsymbolic-functions)

file(GLOB library_folders RELATIVE "${PROJECT_SOURCE_DIR}" models/* sim/*)
list(FILTER library_folders INCLUDE REGEX "^models/[a-z_]+$|^sim/(job|reference|run|toolchain|trace)$")
foreach(folder IN LISTS library_folders)
    get_filename_component(name "${folder}" NAME)
    target_sources(tilesim_shared PRIVATE $<TARGET_OBJECTS:tilesim_${name}>)
    target_link_libraries(tilesim_shared PRIVATE tilesim_${name})
endforeach()
