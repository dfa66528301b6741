tilesim_library(spec)
configure_file(data_formats.inc "${TILESIM_GENERATED_DIR}/riscv/data_formats.inc" COPYONLY)
