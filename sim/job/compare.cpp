#include "sim/job/compare.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace tilesim {

Comparison compare(const Tensor& actual, const Tensor& expected, Tolerance tolerance) {
    constexpr size_t kValuesKept = 8;
    const std::span<const float> cells = actual.values();
    Comparison result{.total = cells.size()};
    result.all_zeros = std::ranges::all_of(cells, [&](float cell) { return actual.element().value_of(cell) == 0; });
    if (std::memcmp(cells.data(), expected.values().data(), cells.size_bytes()) == 0) {
        return result;
    }
    for (size_t i = 0; i < cells.size(); ++i) {
        const double got = actual.at(i);
        const double wanted = expected.at(i);
        if (got == wanted || (std::isnan(got) && std::isnan(wanted))) {
            continue;
        }
        const double difference = std::abs(got - wanted);
        const bool finite = std::isfinite(difference);
        result.largest_error = std::max(result.largest_error, finite ? difference : HUGE_VAL);
        if (finite && difference <= tolerance.absolute + tolerance.relative * std::abs(wanted)) {
            continue;
        }
        if (result.wrong++ < kValuesKept) {
            result.first_wrong.push_back({index_of(i, actual.shape()), got, wanted});
        }
    }
    return result;
}

}  // namespace tilesim
