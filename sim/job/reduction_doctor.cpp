#include "sim/job/reduction_doctor.h"

#include <fmt/format.h>

#include "sim/job/mismatch_patterns.h"
#include "sim/job/reduction_setup.h"

namespace tilesim {

namespace {

size_t in_whole(size_t extent, size_t unit) { return (extent + unit - 1) / unit * unit; }

}  // namespace

std::string ReductionDoctor::subject() const {
    return fmt::format("the {} {} of \"{}\"", kReduceAxisNames[static_cast<size_t>(right_.axis)],
                       reference::kOperationNames[static_cast<size_t>(right_.operation)], input_.name);
}

Explanation ReductionDoctor::rounding(std::vector<std::string>& orders) const {
    if (!right_.explains(actual_)) {
        return {};
    }
    Reduction other = right_;
    for (size_t order = 0; order < reference::kOrderNames.size() && !selects(right_.operation); ++order) {
        other.order = static_cast<reference::Order>(order);
        if (compare(actual_, other.evaluate(actual_.shape(), actual_.element()), {}).wrong == 0) {
            orders.emplace_back(reference::kOrderNames[order]);
        }
    }
    return fmt::format("it is {}, within the bound for reordering and the formats' rounding{}", subject(),
                       orders.empty() ? ""
                                      : fmt::format("; the {} order in {} matches bit for bit",
                                                    fmt::join(orders, " or "), right_.step_format->name));
}

Explanation ReductionDoctor::padding() const {
    const Shape shape = padded_shape();
    if (input_.pad.kind != Pad::Kind::Value || shape == input_.shape) {
        return {};
    }
    Reduction other = right_;
    other.data = stored_values(input_, input_.pad, shape);
    if (!other.explains(actual_)) {
        return {};
    }
    return fmt::format("the padding of \"{}\", which is {:g}, {} {}; set its \"pad\" to \"neutral:{}\"", input_.name,
                       input_.pad.value, selects(right_.operation) ? "won" : "counted in", subject(),
                       reference::kOperationNames[static_cast<size_t>(right_.operation)]);
}

Explanation ReductionDoctor::other_scale() const {
    Reduction other = right_;
    for (const size_t place : operands_of(job_, output_)) {
        take_scale_from(job_, place, output_, other);
        if (place != right_.data_buffer && job_.buffers[place].tiles() == 1 && other.explains(actual_)) {
            return other.scale == right_.scale
                       ? ""
                       : fmt::format("it is {} times {:g}, from the scaler \"{}\", but the job expects times {:g}",
                                     subject(), other.scale, job_.buffers[place].name, right_.scale);
        }
    }
    return {};
}

Explanation ReductionDoctor::transposed_input() const {
    const std::optional<Tensor> data = transposed(right_.data, OfEachTile);
    if (!data) {
        return {};
    }
    Reduction other = right_;
    other.data = *data;
    if (other.explains(actual_)) {
        return fmt::format("each tile of \"{}\" was transposed before it was reduced", input_.name);
    }
    const std::optional<Tensor> turned = transposed(actual_, OfEachTile);
    return turned && other.explains(*turned) ? "each tile was reduced along the other dimension" : "";
}

Explanation ReductionDoctor::swapped() const {
    if (right_.mask && right_.mask->values().shape() == right_.data.shape()) {
        Reduction other = right_;
        other.data = right_.mask->values();
        other.mask.emplace(right_.data, right_.data.shape());
        if (other.explains(actual_)) {
            return fmt::format("\"{}\" and its mask have changed places", input_.name);
        }
    }
    for (const size_t place : operands_of(job_, output_)) {
        const Buffer& operand = job_.buffers[place];
        if (place != right_.data_buffer && was_taken_for_data(operand)) {
            return fmt::format(R"(the data "{}" and the scaler "{}" have changed places)", input_.name, operand.name);
        }
        if (place != right_.data_buffer && operand.shape == input_.shape) {
            Reduction other = right_;
            other.data = stored_values(operand);
            if (other.explains(actual_)) {
                return fmt::format(R"("{}" was reduced in place of "{}")", operand.name, input_.name);
            }
        }
    }
    return {};
}

Shape ReductionDoctor::padded_shape() const {
    Shape shape = input_.shape;
    if (right_.axis != ReduceAxis::Row) {
        shape.insert(shape.begin(), shape.size() < 2 ? 2 - shape.size() : 0, 1);
        shape.end()[-2] = in_whole(shape.end()[-2], right_.tile.rows);
    }
    if (right_.axis != ReduceAxis::Column && !shape.empty()) {
        shape.back() = in_whole(shape.back(), right_.tile.columns);
    }
    return shape;
}

// Whether the matrix unit pooled this one tile again and again, with the data's tiles as its scalers.
bool ReductionDoctor::was_taken_for_data(const Buffer& scaler) const {
    const bool pools = right_.operation == reference::Operation::Sum || selects_largest(right_.operation);
    if (!pools || !right_.may_pool || scaler.tiles() != 1 || scaler.codec->tile != right_.tile) {
        return false;
    }
    const Tensor tile = stored_values(scaler, scaler.pad, Shape{right_.tile.rows, right_.tile.columns});
    Reduction other = right_;
    other.factors = stored_values(input_, input_.pad, padded_shape());
    other.data = Tensor(padded_shape(), tile.element());
    const Matrices in(other.data.shape());
    for (size_t index = 0; index < other.data.values().size(); ++index) {
        const size_t row = index / in.columns % in.rows % right_.tile.rows;
        other.data.values()[index] =
            tile.values()[row * right_.tile.columns + index % in.columns % right_.tile.columns];
    }
    other.scale = 1;
    other.mask.reset();
    return other.explains(actual_);
}

}  // namespace tilesim
