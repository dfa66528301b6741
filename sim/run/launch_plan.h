#pragma once

#include <vector>

#include "sim/job/job.h"
#include "sim/run/device.h"
#include "sim/toolchain/compiler.h"

namespace tilesim {

// Where a buffer's tensor or raw bytes lie on the device.
struct Placement {
    const Buffer* buffer;
    Coordinate tile;
    uint32_t address;
    uint32_t stride;  // from one tile to the next
};

// A circular buffer, or a buffer of a job with `elf`.
struct L1Buffer {
    const Buffer* buffer;
    uint32_t address;
    uint32_t bytes;
};

// All that the host does to start a kernel, in the order of these members. It is the same for every device.
struct LaunchPlan {
    Coordinate worker;
    std::vector<RawWrite> code;
    std::vector<Placement> placements;
    std::vector<RawWrite> arguments;
    std::vector<WordValue> registers;  // the last one releases the cores
    std::vector<WordValue> done;
    std::string done_origin;
    uint32_t buffer_stream = 0;  // under firmware, the stream that counts the pages of circular buffer 0
    bool has_firmware = false;
    bool has_console = false;
    std::vector<L1Buffer> l1_buffers;  // to name addresses by
};

// Where tt-llk's tests keep the names of their profiler zones. It is for the host, and is not loaded.
constexpr std::string_view kLlkMarkerSection = ".profiler_meta";

// BRISC always starts at 0.
RawWrite jump_from_zero(uint32_t target, const std::string& origin);

// Anything that does not fit in its memory is an InputError.
std::vector<LaunchPlan> plan_firmware_launches(const Job& job, const std::vector<Programs>& programs);  // by kernel
LaunchPlan plan_elf_launch(const Job& job, const ElfLaunch& elf, const Programs& programs);

}  // namespace tilesim
