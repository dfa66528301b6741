// The parts of a diagnosis that know nothing of verdicts.
#pragma once

#include "sim/job/job.h"
#include "sim/job/reduction.h"

namespace tilesim {

// A tiled matrix can be transposed at three levels. All three together transpose the matrix.
enum Transposition : unsigned { WithinFaces = 1, OfFaces = 2, OfEachTile = WithinFaces | OfFaces, OfTiles = 4 };

// Undoes those of `levels` in a stream of 32x32 tiles. Gives nothing if that needs values outside the tensor.
std::optional<Tensor> transposed(const Tensor& tensor, unsigned levels);

ErrorMap map_errors(const Shape& shape, const std::vector<bool>& is_wrong);

// The first few tensors that the output's kernel is given. A limit keeps the number of explanations fixed.
std::vector<size_t> operands_of(const Job& job, const Buffer& output);

// A reduction of an input that the output's `expect` file equals, apart from reordering and rounding.
std::optional<Reduction> recognise_reduction(const Job& job, const Buffer& output, const Tensor& file);

}  // namespace tilesim
