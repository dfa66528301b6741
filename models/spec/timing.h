#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "models/spec/arch.h"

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
};

std::span<const TimingParameter> timing_parameters();

Timing timing_of(Arch arch);
// Empty if the chip has no source of its own, and is taken to be like Blackhole.
std::string_view source_of(const TimingParameter& parameter, Arch arch);

}  // namespace tilesim
