// What the host and the RISC-V code agree on: the L1 map and the message that describes one launch.
//
// To launch, with all five cores held in soft reset, the host
//   1. writes the loadable segments of the five ELF files to L1, each at its physical address (p_paddr);
//   2. writes the input tensors, tile after tile, and a LaunchMessage at launch_message_address;
//   3. writes soft_reset_launch to soft_reset_register. BRISC starts at address 0 and releases the other cores;
//   4. polls the word at done_address until it reads done_value. Every output has landed by then;
//   5. reads the outputs, and the LaunchStatus at status_address for kernel_range().
// For another kernel it writes soft_reset_hold and starts again. That resets the RISC-V cores, and nothing of Tensix.
#pragma once

#include <stddef.h>  // NOLINT(modernize-deprecated-headers): the cross compiler has no C++ library
#include <stdint.h>  // NOLINT(modernize-deprecated-headers)

namespace tilesim::firmware {

// The L1 map. memory.ld has the code regions for the linker.
constexpr uint32_t launch_message_address = 0x4000;
constexpr uint32_t trisc_code_address[] = {0x6000, 0x16000, 0x26000};  // unpack, math, pack
constexpr uint32_t first_buffer_address = 0x36000;
constexpr uint32_t first_vendor_buffer_address = 0x45000;  // past vendor/memory.ld and console.h

// Buffers and tensors start at multiples of this, in L1 and in DRAM. Every page size is a multiple too.
constexpr uint32_t buffer_alignment = 64;

constexpr uint32_t soft_reset_register = 0xFFB121B0;
constexpr uint32_t soft_reset_launch = 0x47000;
constexpr uint32_t soft_reset_hold = 0x47800;

constexpr uint32_t launch_message_version = 3;
constexpr uint32_t done_value = 0xD09E;
constexpr uint32_t circular_buffer_count = 32;
constexpr uint32_t compute_thread_count = 3;
constexpr uint32_t max_runtime_args = 256;
constexpr uint32_t max_dram_banks = 16;

// What tt-metal's CreateSemaphore would make. They lie past the launch message.
constexpr uint32_t semaphore_address = 0x5F00;
constexpr uint32_t semaphore_spacing = 16;
constexpr uint32_t max_semaphores = 16;

constexpr uint32_t stream_registers = 0xFFB40000;

// Some registers of an unused NoC stream are plain storage, which unlike L1 no core caches.
constexpr uint32_t stream_word(uint32_t stream, uint32_t index) {
    return stream_registers + 0x1000 * stream + 4 * index;
}

constexpr uint32_t stream_at(uint32_t address) { return (address - stream_registers) / 0x1000; }

// The two registers of a stream that count a circular buffer's pages. The host reads them to explain a hang.
struct CounterRegisters {
    uint32_t popped;
    uint32_t pushed;
};
constexpr CounterRegisters blackhole_counters = {8, 10};
constexpr CounterRegisters wormhole_counters = {3, 4};
constexpr uint32_t first_buffer_stream = 8;

// From here on, past any circular buffer, a stream says how far a compute thread has come.
constexpr uint32_t first_stage_stream = 48;
constexpr uint32_t reader_stage = compute_thread_count;  // NCRISC counts as one more thread

struct NocCoordinates {
    uint32_t x;
    uint32_t y;
};

struct CircularBuffer {
    uint32_t address;
    uint32_t page_size;  // bytes in one tile
    uint32_t page_count;
};

enum class Direction : uint32_t { Input, Output };

// A tensor that firmware feeds into a circular buffer or drains from it. Its tiles lie back to back.
struct TensorStream {
    uint32_t cb;
    Direction direction;
    NocCoordinates location;  // a DRAM tile, or the worker itself for a tensor in L1
    uint32_t address;
    uint32_t tile_count;
};

struct WallClock {
    uint32_t low;
    uint32_t high;
};

struct ThreadStatus {
    WallClock start;
    WallClock end;  // read once the thread's Tensix instructions have drained
};

// Written by firmware. The host clears it.
struct LaunchStatus {
    uint32_t done;
    ThreadStatus threads[compute_thread_count];
};

struct KernelArguments {
    uint32_t own[max_runtime_args];
    uint32_t common[max_runtime_args];
};

struct LaunchMessage {
    LaunchStatus status{};
    uint32_t version = launch_message_version;
    NocCoordinates worker{};
    NocCoordinates dram{};
    uint32_t ncrisc_entry = 0;
    uint32_t buffer_stream = first_buffer_stream;  // that of circular buffer 0
    uint32_t has_reader = 0;  // a user's reader kernel runs on NCRISC, and the launch waits for its end
    uint32_t earlier_kernels = 0;
    uint32_t stream_count = 0;
    TensorStream streams[circular_buffer_count]{};
    CircularBuffer buffers[circular_buffer_count]{};  // by circular buffer index
    KernelArguments compute{};
    KernelArguments reader{};
    KernelArguments writer{};
    uint32_t ncrisc_image = 0;  // code in L1 that BRISC copies to NCRISC's instruction RAM, where there is one
    uint32_t ncrisc_image_bytes = 0;
    NocCoordinates logical{};
    NocCoordinates relative{};                       // to the corner of the kernel's cores
    NocCoordinates more_dram[max_dram_banks - 1]{};  // the banks after `dram`
};

constexpr uint32_t status_address = launch_message_address + offsetof(LaunchMessage, status);
constexpr uint32_t done_address = status_address + offsetof(LaunchStatus, done);
static_assert(launch_message_address + sizeof(LaunchMessage) <= semaphore_address);

struct CycleRange {
    uint64_t first = UINT64_MAX;
    uint64_t last = 0;
};

// From the first compute thread's start to the last one's end.
constexpr CycleRange kernel_range(const LaunchStatus& status) {
    uint64_t first = UINT64_MAX;
    uint64_t last = 0;
    for (const ThreadStatus& thread : status.threads) {
        const uint64_t start = (uint64_t{thread.start.high} << 32) | thread.start.low;
        const uint64_t end = (uint64_t{thread.end.high} << 32) | thread.end.low;
        first = start < first ? start : first;
        last = end > last ? end : last;
    }
    return {first, last};
}

}  // namespace tilesim::firmware
