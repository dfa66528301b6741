#include "sim/job/compare.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "sim/job/reduction.h"

namespace tilesim {

namespace {

bool is_same(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

// Over the finite values. It is 0 if any other value differs, or if the tensors differ and one is constant.
double correlation_of(const Tensor& actual, const Tensor& expected) {
    double count = 0, mean_a = 0, mean_b = 0, square_a = 0, square_b = 0, product = 0;
    bool differs = false;
    for (size_t i = 0; i < actual.values().size(); ++i) {
        const double a = actual.at(i);
        const double b = expected.at(i);
        differs |= !is_same(a, b);
        if (!std::isfinite(a - b)) {
            if (!is_same(a, b)) {
                return 0;
            }
            continue;
        }
        const double step_a = a - mean_a;  // Welford's updates, which a large mean does not upset
        const double step_b = b - mean_b;
        const double share = 1 / ++count;
        mean_a += step_a * share;
        mean_b += step_b * share;
        square_a += step_a * (a - mean_a);
        square_b += step_b * (b - mean_b);
        product += step_a * (b - mean_b);
    }
    return !differs ? 1 : square_a > 0 && square_b > 0 ? product / std::sqrt(square_a * square_b) : 0;
}

// In a block float, a value's last place is that of the largest in its block.
double ulp_at(const Tensor& expected, size_t index, const reference::NumberFormat& format) {
    return format.spacing(format.shares_exponents() ? largest_in_block(expected, index) : expected.at(index));
}

}  // namespace

std::string_view name_of(Diagnosis::Verdict verdict) {
    constexpr std::array kNames{"rounding", "all_zeros", "transposed", "swapped", "padding", "unexplained"};
    return kNames[static_cast<size_t>(verdict)];
}

Comparison compare(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance) {
    constexpr size_t kValuesKept = 8;
    const std::span<const float> cells = actual.values();
    Comparison result{.total = cells.size()};
    result.all_zeros = std::ranges::all_of(cells, [&](float cell) { return actual.element().value_of(cell) == 0; });
    if (tolerance.correlation) {
        result.correlation = correlation_of(actual, expected);
    }
    if (std::memcmp(cells.data(), expected.values().data(), cells.size_bytes()) == 0) {
        return result;
    }
    const bool correlates = result.correlation >= tolerance.correlation;  // else each difference counts as wrong
    for (size_t i = 0; i < cells.size(); ++i) {
        const double got = actual.at(i);
        const double wanted = expected.at(i);
        if (is_same(got, wanted)) {
            continue;
        }
        const double difference = std::abs(got - wanted);
        const bool finite = std::isfinite(difference);
        result.largest_error = std::max(result.largest_error, finite ? difference : HUGE_VAL);
        const bool is_tolerated =
            !tolerance.checks_each_value ||
            (finite && (difference <= tolerance.absolute + tolerance.relative * std::abs(wanted) ||
                        (tolerance.ulps > 0 && difference <= tolerance.ulps * ulp_at(expected, i, *tolerance.format))));
        if (correlates && is_tolerated) {
            continue;
        }
        std::optional<std::pair<double, double>> allowed;
        if (tolerance.bound && correlates) {
            const reference::Range range = tolerance.bound->allowed(actual, expected, i);
            if (range.holds(got)) {
                continue;
            }
            allowed = range.low <= range.high ? std::pair(range.low, range.high) : std::pair(wanted, wanted);
        }
        result.is_wrong.resize(cells.size());
        result.is_wrong[i] = true;
        if (result.wrong++ < kValuesKept) {
            result.first_wrong.push_back({index_of(i, actual.shape()), got, wanted, allowed});
        }
    }
    return result;
}

}  // namespace tilesim
