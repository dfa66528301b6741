#pragma once

#include <vector>

#include "sim/job/job.h"
#include "sim/run/device.h"
#include "sim/toolchain/compiler.h"

namespace tilesim {

// The pages `first`, `first + step` and so on of a buffer, which follow one another in one memory.
struct PageRun {
    Coordinate tile;
    uint32_t address;
    size_t first;
    size_t count;
    size_t step = 1;

    bool holds(size_t page) const { return page >= first && (page - first) % step == 0 && place_of(page) < count; }
    size_t place_of(size_t page) const { return (page - first) / step; }
};

// Where a buffer's tensor or raw bytes lie on the device. An input's page may be in several runs.
struct Placement {
    const Buffer* buffer;
    uint32_t address;  // as a kernel is told it
    uint32_t stride;   // from one page of a run to the next
    std::vector<PageRun> runs;
};

// A circular buffer, or a buffer of a job with `elf`.
struct L1Buffer {
    const Buffer* buffer;
    uint32_t address;
    uint32_t bytes;
    size_t tiles = 0;  // that pass through a circular buffer on this worker, if that is known
};

// All that the host does to start one worker, in the order of these members. It is the same for every device.
struct LaunchPlan {
    Coordinate worker;
    std::shared_ptr<const std::vector<RawWrite>> code = std::make_shared<std::vector<RawWrite>>();
    const SavedState* state = nullptr;  // after the launch's tensors and images
    std::vector<RawWrite> arguments;
    std::vector<WordValue> registers;  // the last one releases the cores
    std::vector<WordValue> done;
    std::string done_origin;

    bool has_firmware = false;  // ours
    bool has_console = false;
    bool has_circular_buffers = false;  // then `l1_buffers` are those
    uint32_t buffer_stream = 0;         // the stream that counts the pages of circular buffer 0
    std::vector<L1Buffer> l1_buffers;   // to name addresses by
    std::vector<uint32_t> semaphores;   // likewise: the addresses of tt-metal's, by id
};

// Where tt-llk's tests keep the names of their profiler zones. It is for the host, and is not loaded.
constexpr std::string_view kLlkMarkerSection = ".profiler_meta";

// BRISC always starts at 0.
RawWrite jump_from_zero(uint32_t target, const std::string& origin);

}  // namespace tilesim
