#pragma once

#include <filesystem>

#include "sim/fuzz/program.h"

namespace tilesim::fuzz {

// What the peer made of one seed.
struct Record {
    uint64_t seed;
    uint32_t program;  // a digest that tells a changed generator from a changed model
    uint32_t memory;
    Arch arch;  // the same throughout a sample

    bool operator==(const Record&) const = default;
};

Record record_of(uint64_t seed, const Program& program, std::span<const uint8_t> memory);

// Where a folder of samples keeps a chip's.
std::filesystem::path sample_in(const std::filesystem::path& folder, Arch arch);

void write_sample(const std::filesystem::path& path, std::span<const Record> records);
// A file that is no sample is an InputError.
std::vector<Record> read_sample(const std::filesystem::path& path);

// Runs the seed here, and returns what is wrong, or nothing.
std::string replay(const Record& record);

}  // namespace tilesim::fuzz
