#pragma once

#include "sim/job/job.h"

namespace tilesim {

// Says what kind of mismatch an output has. It tries a fixed number of explanations, each in linear time.
Diagnosis diagnose(const Job& job, const Buffer& output, const Tensor& actual, const Comparison& comparison);

}  // namespace tilesim
