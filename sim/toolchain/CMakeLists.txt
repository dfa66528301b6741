pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

tilesim_library(toolchain tilesim_job PkgConfig::elfutils PkgConfig::xxhash spdlog::spdlog)
set_source_files_properties(compiler.cpp PROPERTIES COMPILE_DEFINITIONS
    "TILESIM_ROOT_DIR=\"${PROJECT_SOURCE_DIR}\";TILESIM_RISCV_HEADER_DIR=\"${TILESIM_GENERATED_DIR}/riscv\"")
