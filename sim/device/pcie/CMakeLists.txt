add_library(tilesim_libttsim OBJECT kernel_scope.cpp libttsim.cpp pcie_card.cpp ../../library/sc_main.cpp)
target_link_libraries(tilesim_libttsim PUBLIC tilesim_device)
add_library(tilesim_descriptor OBJECT print_descriptor.cpp ../descriptor_text.cpp)
target_link_libraries(tilesim_descriptor PUBLIC tilesim_spec fmt::fmt)
set_target_properties(tilesim_libttsim PROPERTIES POSITION_INDEPENDENT_CODE ON)

# Hosts look for soc_descriptor.yaml beside the library, so each chip has a folder.
add_custom_target(tilesim_cards)
foreach(chip blackhole wormhole)
    set(folder lib/tilesim/${chip})
    set(descriptor "${PROJECT_BINARY_DIR}/${folder}/soc_descriptor.yaml")
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")

    add_executable(${chip}_descriptor own_chip.cpp)
    target_link_libraries(${chip}_descriptor PRIVATE tilesim_descriptor)
    target_compile_definitions(${chip}_descriptor PRIVATE TILESIM_CHIP=${chip})
    set_target_properties(${chip}_descriptor PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    add_custom_command(OUTPUT "${descriptor}" COMMAND ${chip}_descriptor > "${descriptor}" DEPENDS ${chip}_descriptor)

    add_library(tilesim_${chip} MODULE own_chip.cpp "${descriptor}")
    target_link_libraries(tilesim_${chip} PRIVATE tilesim_libttsim)
    target_compile_definitions(tilesim_${chip} PRIVATE TILESIM_CHIP=${chip})
    target_link_options(tilesim_${chip} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
        LINKER:--wrap=__cxa_atexit,--no-undefined,--as-needed,--gc-sections)
    set_target_properties(tilesim_${chip} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}" LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
    add_dependencies(tilesim_cards tilesim_${chip})

    install(TARGETS tilesim_${chip} DESTINATION ${folder} COMPONENT cards)
    install(FILES "${descriptor}" DESTINATION ${folder} COMPONENT cards)
endforeach()
