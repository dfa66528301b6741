add_library(mock_peer MODULE mock_peer.cpp)
target_link_libraries(mock_peer PRIVATE tilesim_settings)
