#include "sim/job/compare.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace tilesim {

Comparison compare(const Tensor& actual, const Tensor& expected, Tolerance tolerance) {
    constexpr size_t kValuesKept = 8;
    const std::span<const float> got = actual.values();
    const std::span<const float> wanted = expected.values();
    Comparison result{.total = got.size()};
    result.all_zeros = std::ranges::all_of(got, [](float value) { return value == 0; });
    if (std::memcmp(got.data(), wanted.data(), got.size_bytes()) == 0) {
        return result;
    }
    for (size_t i = 0; i < got.size(); ++i) {
        if (got[i] == wanted[i] || (std::isnan(got[i]) && std::isnan(wanted[i]))) {
            continue;
        }
        const double difference = std::abs(double{got[i]} - wanted[i]);
        const bool finite = std::isfinite(difference);
        result.largest_error = std::max(result.largest_error, finite ? difference : HUGE_VAL);
        if (finite && difference <= tolerance.absolute + tolerance.relative * std::abs(wanted[i])) {
            continue;
        }
        if (result.wrong++ < kValuesKept) {
            result.first_wrong.push_back({index_of(i, actual.shape()), got[i], wanted[i]});
        }
    }
    return result;
}

}  // namespace tilesim
