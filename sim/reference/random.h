#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tilesim::reference {

enum class Distribution : uint8_t { Uniform, Integers, Normal, LogUniform };
constexpr std::array<std::string_view, 4> kDistributionNames{"uniform", "integers", "normal", "log_uniform"};

struct RandomSettings {
    Distribution distribution = Distribution::Uniform;
    double low = -1;
    double high = 1;
    double mean = 0;  // Normal has these two in place of a range
    double deviation = 1;
    bool is_signed = false;  // gives LogUniform's magnitudes a random sign
    uint64_t seed = 0;
};

// The same numbers on every host: they come from SplitMix64, through operations that IEEE 754 defines exactly.
class RandomValues {
public:
    RandomValues(const RandomSettings& settings, std::string_view stream);  // whose letter case does not matter

    double next();

private:
    uint64_t next_word();
    double next_fraction();

    RandomSettings settings_;
    uint64_t state_;
    double log_low_ = 0;
    double log_high_ = 0;
};

}  // namespace tilesim::reference
