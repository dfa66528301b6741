set(generated "${CMAKE_CURRENT_BINARY_DIR}/flatc")
add_custom_command(OUTPUT "${generated}/message_generated.h" DEPENDS message.fbs
    COMMAND "${FLATC}" --cpp --scoped-enums -o "${generated}" "${CMAKE_CURRENT_SOURCE_DIR}/message.fbs")
add_custom_target(tilesim_socket_header DEPENDS "${generated}/message_generated.h")

tilesim_library(socket tilesim_device "${NNG_LIBRARY}")
add_dependencies(tilesim_socket tilesim_socket_header)
target_include_directories(tilesim_socket SYSTEM PRIVATE "${generated}")
