// Where the circular buffers and tensors of a job with `compute` lie.
#pragma once

#include "sim/run/launch_plan.h"

namespace tilesim {

struct TensorLayout {
    // By buffer.
    std::vector<uint32_t> circular_buffers;
    std::vector<std::optional<Placement>> tensors;
};

// Throws InputError.
TensorLayout lay_out(const Job& job);

// How many DRAM channels the user's readers and writers interleave tensors over.
unsigned dram_banks_of(const Job& job);
Coordinate dram_bank(const ChipSpec& chip, size_t bank);

// The coordinates by which tt-metal would name a place on NoC 0.
Coordinate as_software_names(const ChipSpec& chip, Coordinate place);

// Pages that go round the banks, `shard` at a time.
std::vector<PageRun> interleaved(std::span<const Bank> banks, size_t pages, size_t shard, uint32_t stride);
// Each worker's share at the same address of its own L1.
std::vector<PageRun> sharded(const Buffer& buffer, std::span<const Coordinate> workers, uint32_t address);

}  // namespace tilesim
