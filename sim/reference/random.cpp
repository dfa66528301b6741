#include "sim/reference/random.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tilesim::reference {

namespace {

// C libraries differ in the last bits of log and exp, so these two sum their own series.
double portable_log(double value) {
    int exponent = 0;
    const double fraction = std::frexp(value * std::numbers::sqrt2, &exponent) * std::numbers::sqrt2;
    const double ratio = (fraction - 1) / (fraction + 1);
    double series = 0;
    for (const double coefficient : {2. / 13, 2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3, 2.}) {
        series = series * (ratio * ratio) + coefficient;
    }
    return series * ratio + (exponent - 1) * std::numbers::ln2;
}

double portable_exp(double value) {
    const double exponent = std::floor(value * std::numbers::log2e + 0.5);
    const double rest = value - exponent * std::numbers::ln2;
    double series = 0;
    for (const double factorial : {362880, 40320, 5040, 720, 120, 24, 6, 2, 1, 1}) {
        series = series * rest + 1 / factorial;
    }
    return std::ldexp(series, static_cast<int>(exponent));
}

}  // namespace

RandomValues::RandomValues(const RandomSettings& settings, std::string_view stream)
    : settings_(settings), state_(settings.seed) {
    for (const char letter : stream) {
        state_ = next_word() + static_cast<uint8_t>(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
    }
    if (settings.distribution == Distribution::LogUniform) {
        log_low_ = portable_log(settings.low);
        log_high_ = portable_log(settings.high);
    }
}

uint64_t RandomValues::next_word() {
    uint64_t word = state_ += 0x9E3779B97F4A7C15;
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9;
    word = (word ^ word >> 27) * 0x94D049BB133111EB;
    return word ^ word >> 31;
}

double RandomValues::next_fraction() { return static_cast<double>(static_cast<int64_t>(next_word() >> 11)) * 0x1p-53; }

double RandomValues::next() {
    const auto& [distribution, low, high, mean, deviation, is_signed, seed] = settings_;
    if (distribution == Distribution::Uniform) {
        return low + (high - low) * next_fraction();
    }
    if (distribution == Distribution::Integers) {
        return low + std::floor((high - low + 1) * next_fraction());
    }
    if (distribution == Distribution::LogUniform) {
        const double size = std::clamp(portable_exp(log_low_ + (log_high_ - log_low_) * next_fraction()), low, high);
        return is_signed && next_word() % 2 == 1 ? -size : size;
    }
    while (true) {  // Marsaglia's polar method
        const double x = 2 * next_fraction() - 1;
        const double y = 2 * next_fraction() - 1;
        if (const double square = x * x + y * y; square > 0 && square < 1) {
            return mean + deviation * x * std::sqrt(-2 * portable_log(square) / square);
        }
    }
}

}  // namespace tilesim::reference
