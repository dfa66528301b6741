#pragma once

#include <filesystem>

#include "models/spec/chip_spec.h"

namespace tilesim {

// The workers that ttnn is told of: this many columns and rows, from the first.
struct GridSize {
    size_t columns;
    size_t rows;
};

GridSize whole_grid(const ChipSpec& chip);

// Writes what TT_METAL_SIMULATOR points to: run.sh, which starts this program, and soc_descriptor.yaml. Beside them
// goes core_descriptor.yaml, which gives ttnn the same grid once it is put in a tt-metal tree. `peer` may be empty.
void prepare_folder(const std::filesystem::path& folder, const ChipSpec& chip, GridSize grid,
                    const std::filesystem::path& peer);

}  // namespace tilesim
