// The vendor's file that says which tiles a chip has, and where.
#pragma once

#include <filesystem>

#include "models/spec/chip_spec.h"

namespace tilesim {

// The chip that the file names, with the file's grid. Every failure is an InputError.
ChipSpec read_soc_descriptor(const std::filesystem::path& path);

}  // namespace tilesim
