#include "sim/job/diagnosis.h"

#include <fmt/format.h>

#include <cmath>

#include "sim/job/mismatch_patterns.h"
#include "sim/job/reduction_setup.h"

namespace tilesim {

namespace {

using Verdict = Diagnosis::Verdict;
using Explanation = std::string;  // empty if it does not apply

constexpr unsigned kEachTile = WithinFaces | OfFaces;

size_t in_whole(size_t extent, size_t unit) { return (extent + unit - 1) / unit * unit; }

// Explanations for an output that should be a reduction.
class ReductionDoctor {
public:
    ReductionDoctor(const Job& job, const Buffer& output, const Tensor& actual, const Reduction& reduction)
        : job_(job), output_(output), actual_(actual), right_(reduction), input_(job.buffers[reduction.data_buffer]) {}

    std::string subject() const {
        return fmt::format("the {} {} of \"{}\"", kReduceAxisNames[static_cast<size_t>(right_.axis)],
                           reference::kOperationNames[static_cast<size_t>(right_.operation)], input_.name);
    }

    Explanation rounding(std::vector<std::string>& orders) const {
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

    Explanation padding() const {
        const Shape shape = padded_shape();
        if (input_.pad.kind != Pad::Kind::Value || shape == input_.shape) {
            return {};
        }
        Reduction other = right_;
        other.data = stored_values(input_, input_.pad, shape);
        if (!other.explains(actual_)) {
            return {};
        }
        return fmt::format("the padding of \"{}\", which is {:g}, {} {}; set its \"pad\" to \"neutral:{}\"",
                           input_.name, input_.pad.value, selects(right_.operation) ? "won" : "counted in", subject(),
                           reference::kOperationNames[static_cast<size_t>(right_.operation)]);
    }

    Explanation transposed_input() const {
        const std::optional<Tensor> data = transposed(right_.data, kEachTile);
        if (!data) {
            return {};
        }
        Reduction other = right_;
        other.data = *data;
        if (other.explains(actual_)) {
            return fmt::format("each tile of \"{}\" was transposed before it was reduced", input_.name);
        }
        const std::optional<Tensor> turned = transposed(actual_, kEachTile);
        return turned && other.explains(*turned) ? "each tile was reduced along the other dimension" : "";
    }

    Explanation swapped() const {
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
                return fmt::format(R"(the data "{}" and the scaler "{}" have changed places)", input_.name,
                                   operand.name);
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

private:
    Shape padded_shape() const {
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
    bool was_taken_for_data(const Buffer& scaler) const {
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

    const Job& job_;
    const Buffer& output_;
    const Tensor& actual_;
    const Reduction& right_;
    const Buffer& input_;
};

// Explanations for any output. With no reduction, the bound is one ULP of the narrowest format on the way.
class TensorDoctor {
public:
    TensorDoctor(const Job& job, const Buffer& output, const Tensor& actual, const Tensor& expected,
                 std::shared_ptr<const Reduction> reduction)
        : job_(job), output_(output), actual_(actual), expected_(expected), lenient_(output.tolerance) {
        lenient_.correlation.reset();
        lenient_.checks_each_value = true;
        lenient_.bound = std::move(reduction);
        if (lenient_.bound || lenient_.format == nullptr || lenient_.format->is_integer()) {
            return;
        }
        lenient_.ulps = std::max(lenient_.ulps, 1.0);
        for (const size_t place : operands_of(job, output)) {
            const reference::NumberFormat& own = reference::format_named(job.buffers[place].codec->name);
            const int bits = precision_of(job, job.buffers[place], output).source_bits;
            const reference::NumberFormat& held = reference::format_named(bits <= 8 ? "Float16_b" : "Tf32");
            const reference::NumberFormat* narrower = own.bits > bits ? &held : &own;
            const bool narrows = !own.is_integer() && !own.shares_exponents() && !lenient_.format->shares_exponents();
            lenient_.format = narrows && narrower->bits < lenient_.format->bits ? narrower : lenient_.format;
        }
    }

    Explanation rounding() const {
        Tolerance one_ulp{.ulps = 1, .format = lenient_.format};
        if (lenient_.bound || one_ulp.format == nullptr || one_ulp.format->is_integer() ||
            compare(actual_, expected_, one_ulp).wrong > 0) {
            return {};
        }
        return fmt::format("every value is within one ULP of {}, the narrowest format on its way",
                           one_ulp.format->name);
    }

    Explanation transposed_output() const {
        for (const auto& [levels, text] : {std::pair<unsigned, const char*>{kEachTile | OfTiles, "the output"},
                                           {kEachTile, "each tile"},
                                           {WithinFaces, "each 16x16 face"},
                                           {OfFaces, "the order of the faces in each tile"},
                                           {OfTiles, "the order of the tiles"}}) {
            if (const std::optional<Tensor> turned = transposed(actual_, levels); turned && is_close(*turned)) {
                return fmt::format("{} is transposed", text);
            }
        }
        return {};
    }

    Explanation swapped() const {
        if (actual_.element().is_integer()) {
            return {};
        }
        Tensor negated(actual_.shape());
        std::ranges::transform(actual_.values(), negated.values().begin(), std::negate());
        const std::vector<size_t> operands = is_close(negated) ? operands_of(job_, output_) : std::vector<size_t>();
        for (const size_t first : operands) {
            for (const size_t second : operands) {
                if (first != second && is_difference(job_.buffers[first], job_.buffers[second])) {
                    return fmt::format(R"(it is "{1}" minus "{0}", not "{0}" minus "{1}")", job_.buffers[first].name,
                                       job_.buffers[second].name);
                }
            }
        }
        return {};
    }

private:
    bool is_close(const Tensor& tensor) const { return compare(tensor, expected_, lenient_).wrong == 0; }

    bool is_difference(const Buffer& first, const Buffer& second) const {
        if (first.shape != output_.shape || second.shape != output_.shape) {
            return false;
        }
        const Tensor a = stored_values(first);
        const Tensor b = stored_values(second);
        for (size_t i = 0; i < a.values().size(); ++i) {
            const double slack = 4 * lenient_.format->spacing(std::abs(a.at(i)) + std::abs(b.at(i)));
            if (std::abs(a.at(i) - b.at(i) - expected_.at(i)) > slack) {
                return false;
            }
        }
        return true;
    }

    const Job& job_;
    const Buffer& output_;
    const Tensor& actual_;
    const Tensor& expected_;
    Tolerance lenient_;
};

}  // namespace

Diagnosis diagnose(const Job& job, const Buffer& output, const Tensor& actual, const Comparison& comparison) {
    Diagnosis diagnosis{.map = map_errors(actual.shape(), comparison.is_wrong)};
    const auto accept = [&](Verdict verdict, Explanation message) {
        diagnosis.verdict = verdict;
        diagnosis.message = std::move(message);
        return !diagnosis.message.empty();
    };
    const Explanation zeros = comparison.all_zeros ? "the output is all zeros" : "";
    const Explanation nothing = "neither rounding, a transposition, swapped operands nor padding accounts for it";
    if (output.codec == nullptr || !output.expect) {
        accept(Verdict::AllZeros, zeros) || accept(Verdict::Unexplained, "raw bytes have no format to judge them by");
        return diagnosis;
    }
    std::shared_ptr<const Reduction> reduction = output.reduction;
    if (auto recognised = reduction ? std::nullopt : recognise_reduction(job, output)) {
        reduction = std::make_shared<const Reduction>(std::move(*recognised));
    }
    const TensorDoctor tensor(job, output, actual, *output.expect, reduction);
    if (!reduction) {
        accept(Verdict::AllZeros, zeros) || accept(Verdict::Rounding, tensor.rounding()) ||
            accept(Verdict::Transposed, tensor.transposed_output()) || accept(Verdict::Swapped, tensor.swapped()) ||
            accept(Verdict::Unexplained, nothing);
        return diagnosis;
    }
    // A pad of 0 that wins everywhere leaves all zeros, and says more than that does.
    const ReductionDoctor doctor(job, output, actual, *reduction);
    (zeros.empty() && accept(Verdict::Rounding, doctor.rounding(diagnosis.orders))) ||
        ((zeros.empty() || selects(reduction->operation)) && accept(Verdict::Padding, doctor.padding())) ||
        accept(Verdict::AllZeros, zeros) || accept(Verdict::Transposed, tensor.transposed_output()) ||
        accept(Verdict::Transposed, doctor.transposed_input()) || accept(Verdict::Swapped, doctor.swapped()) ||
        accept(Verdict::Unexplained, nothing);
    return diagnosis;
}

}  // namespace tilesim
