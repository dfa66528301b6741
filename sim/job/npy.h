#pragma once

#include <filesystem>

#include "sim/job/tensor.h"

namespace tilesim {

// Reads a NumPy file of any real number type, byte order and memory order. It rounds to Float32, and refuses
// a value that an integer element cannot hold.
Tensor read_npy(const std::filesystem::path& path, const Element& element = kFloat32);

void write_npy(const std::filesystem::path& path, const Tensor& tensor);

// For the reference reductions, which alone can use more bits than a tensor has.
struct Doubles {
    Shape shape;
    std::vector<double> values;  // in row-major order
};

Doubles read_npy_doubles(const std::filesystem::path& path);
void write_npy(const std::filesystem::path& path, const Doubles& doubles);

}  // namespace tilesim
