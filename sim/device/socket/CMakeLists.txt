set(message_header "${TILESIM_GENERATED_DIR}/sim/device/socket/message_generated.h")
add_custom_command(OUTPUT "${message_header}" DEPENDS message.fbs
    COMMAND "${FLATC}" --cpp --scoped-enums -o "${TILESIM_GENERATED_DIR}/sim/device/socket"
        "${CMAKE_CURRENT_SOURCE_DIR}/message.fbs")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tilesim-socket ${sources} "${message_header}" "${PROJECT_SOURCE_DIR}/sim/library/sc_main.cpp")
target_link_libraries(tilesim-socket PRIVATE tilesim_device tilesim_options "${NNG_LIBRARY}")

# The folders that TT_METAL_SIMULATOR can name.
foreach(chip blackhole wormhole)
    add_custom_command(TARGET tilesim-socket POST_BUILD
        COMMAND tilesim-socket prepare "${PROJECT_BINARY_DIR}/share/tilesim/socket/${chip}" --chip ${chip})
endforeach()
