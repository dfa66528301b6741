// Derives a reference reduction, and the precision that its bound assumes, from a job's buffers and kernel.
#pragma once

#include "sim/job/job.h"
#include "sim/job/reduction.h"

namespace tilesim {

// A loaded buffer's values as its format holds them, in its own shape or in a larger one of the same tiles.
Tensor stored_values(const Buffer& buffer, Pad pad = {}, const std::optional<Shape>& padded_shape = std::nullopt);

// The places in Job::buffers of the tensors that the host loads for the kernel that writes `output`.
std::vector<size_t> loaded_tensors(const Job& job, const Buffer& output);

reference::Precision precision_of(const Job& job, const Buffer& input, const Buffer& output);

// A sequential row sum, to be adjusted and then completed by one of the two functions below.
Reduction reduction_of(const Job& job, size_t input, const Buffer& output);

void take_scale_from(const Job& job, size_t scaler, const Buffer& output, Reduction& reduction);
void set_scale(const Job& job, double scale, const Buffer& output, Reduction& reduction);  // finds the scaler

}  // namespace tilesim
