#pragma once

#include <filesystem>

#include "sim/job/tensor.h"

namespace tilesim {

// Reads a NumPy file of any real number type, byte order and memory order. It rounds to Float32, and refuses
// a value that an integer element cannot hold.
Tensor read_npy(const std::filesystem::path& path, const Element& element = kFloat32);
// The same for a tensor that nobody writes. A caller's array that needs no conversion is used in place, so it must
// outlive the tensor.
Tensor share_npy(const std::filesystem::path& path, const Element& element);

void write_npy(const std::filesystem::path& path, const Tensor& tensor);
void write_npy(const std::filesystem::path& path, const Shape& shape, const Element& element, const TensorParts& parts);

// For the reference reductions, which alone can use more bits than a tensor has.
struct Doubles {
    Shape shape;
    std::vector<double> values;  // in row-major order
};

Doubles read_npy_doubles(const std::filesystem::path& path);
void write_npy(const std::filesystem::path& path, const Doubles& doubles);

}  // namespace tilesim
