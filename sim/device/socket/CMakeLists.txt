set(message_header "${TILESIM_GENERATED_DIR}/sim/device/socket/message_generated.h")
add_custom_command(OUTPUT "${message_header}" DEPENDS message.fbs
    COMMAND "${FLATC}" --cpp --scoped-enums -o "${TILESIM_GENERATED_DIR}/sim/device/socket"
        "${CMAKE_CURRENT_SOURCE_DIR}/message.fbs")

tilesim_library(socket tilesim_device "${NNG_LIBRARY}")
target_sources(tilesim_socket PRIVATE "${message_header}")
