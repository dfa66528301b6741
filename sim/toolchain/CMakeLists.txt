tilesim_library(toolchain tilesim_job PkgConfig::elfutils PkgConfig::xxhash spdlog::spdlog ${CMAKE_DL_LIBS})
target_link_libraries(tilesim_toolchain PRIVATE simdjson::simdjson)

# The build tree has the layout of an installed one, with links in place of copies.
set(data "${PROJECT_BINARY_DIR}/share/tilesim")
file(MAKE_DIRECTORY "${data}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/firmware" "${data}/firmware" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/llk" "${data}/llk" SYMBOLIC)
file(CREATE_LINK "${TILESIM_GENERATED_DIR}/riscv" "${data}/generated" SYMBOLIC)
