tilesim_library(reference)
# These come after the user's flags, so no build may reorder a sum or fuse a product into it.
target_compile_options(tilesim_reference PRIVATE -fno-fast-math -ffp-contract=off)
