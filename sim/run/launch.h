#pragma once

#include <functional>
#include <limits>

#include "sim/run/pages.h"
#include "sim/run/stage.h"

namespace tilesim {

using ProgressCallback = std::function<void(uint64_t clocks, double seconds)>;

// Called whenever the device pauses.
enum class Service : uint8_t { Idle, Unblocked, Stop };
using ServiceCallback = std::function<Service()>;

struct Limits {
    uint64_t clocks;
    double seconds = std::numeric_limits<double>::infinity();
};

struct Ending {
    Device::Progress progress;  // still Running if a limit ended it
    double seconds;             // from the release of the cores
    std::vector<Output> outputs;
};

// Loads the device, runs it to the end or to a limit, and reads the outputs as they then stand.
Ending launch(const ChipLaunch& launch, Device& device, Limits limits, const ProgressCallback& on_progress,
              const ServiceCallback& serve, const OutputTaker& take_output);

}  // namespace tilesim
