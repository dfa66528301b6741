if(NOT TILESIM_BUILD_PYTHON)
    return()
endif()

# build/python is the package as it will be installed, for PYTHONPATH.
set(package "${PROJECT_BINARY_DIR}/python/tilesim")
file(MAKE_DIRECTORY "${package}")
file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/tilesim" tilesim/*.*)
foreach(name IN LISTS files)
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/tilesim/${name}" "${package}/${name}" SYMBOLIC)
endforeach()

Python_add_library(tilesim_python MODULE WITH_SOABI core.cpp ../library/sc_main.cpp)
set_target_properties(tilesim_python PROPERTIES
    OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}" CXX_VISIBILITY_PRESET hidden)
target_link_libraries(tilesim_python PRIVATE tilesim_run pybind11::headers)
target_link_options(tilesim_python PRIVATE LINKER:--exclude-libs,ALL)
target_compile_options(tilesim_python PRIVATE -O1)
set_source_files_properties(core.cpp PROPERTIES COMPILE_DEFINITIONS "TILESIM_VERSION=\"${PROJECT_VERSION}\"")
