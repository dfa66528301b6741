#pragma once

#include <filesystem>

#include "sim/job/tensor.h"

namespace tilesim {

// Reads a NumPy file of any real number type, byte order and memory order, rounding to Float32.
Tensor read_npy(const std::filesystem::path& path);

void write_npy(const std::filesystem::path& path, const Tensor& tensor);

}  // namespace tilesim
