#pragma once

#include "sim/job/job.h"
#include "sim/job/reduction.h"

namespace tilesim {

using Explanation = std::string;  // empty if it does not apply

// Explanations for an output that should be a reduction. Each makes the mistake in the reference, and compares again.
class ReductionDoctor {
public:
    ReductionDoctor(const Job& job, const Buffer& output, const Tensor& actual, const Reduction& reduction)
        : job_(job), output_(output), actual_(actual), right_(reduction), input_(job.buffers[reduction.data_buffer]) {}

    Explanation rounding(std::vector<std::string>& orders) const;  // adds those that match bit for bit
    Explanation padding() const;
    Explanation other_scale() const;
    Explanation transposed_input() const;
    Explanation swapped() const;

private:
    std::string subject() const;
    Shape padded_shape() const;
    bool was_taken_for_data(const Buffer& scaler) const;

    const Job& job_;
    const Buffer& output_;
    const Tensor& actual_;
    const Reduction& right_;
    const Buffer& input_;
};

}  // namespace tilesim
