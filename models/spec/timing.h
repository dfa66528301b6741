#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace tilesim {

// A chip's latencies, rates and queue depths.
struct Timing {
#define TIMING(name, ...) uint32_t name;
#include "models/spec/timing/all.inc"
#undef TIMING
};

struct TimingParameter {
    std::string_view name;
    uint32_t Timing::*value;
    uint32_t lowest;
    uint32_t highest;
    std::string_view source;
};

std::span<const TimingParameter> timing_parameters();

}  // namespace tilesim
