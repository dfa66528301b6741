#include "sim/job/diagnosis.h"

#include <fmt/format.h>

#include <cmath>

#include "sim/job/mismatch_patterns.h"
#include "sim/job/reduction_doctor.h"
#include "sim/job/reduction_setup.h"

namespace tilesim {

namespace {

using Verdict = Diagnosis::Verdict;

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
        for (const auto& [levels, text] : {std::pair<unsigned, const char*>{OfEachTile | OfTiles, "the output"},
                                           {OfEachTile, "each tile"},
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
    if (auto recognised = reduction ? std::nullopt : recognise_reduction(job, output, *output.expect)) {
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
        accept(Verdict::AllZeros, zeros) || accept(Verdict::Unexplained, doctor.other_scale()) ||
        accept(Verdict::Transposed, tensor.transposed_output()) ||
        accept(Verdict::Transposed, doctor.transposed_input()) || accept(Verdict::Swapped, doctor.swapped()) ||
        accept(Verdict::Unexplained, nothing);
    return diagnosis;
}

}  // namespace tilesim
