// The TILESIM_* variables that steer a card.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "models/spec/chip_spec.h"
#include "sim/job/trace_options.h"

namespace tilesim {

struct LaunchChoice {
    std::vector<std::pair<uint64_t, uint64_t>> numbers;  // inclusive ranges
    std::vector<std::string> name_parts;

    bool any() const { return !numbers.empty() || !name_parts.empty(); }
    bool holds(uint64_t number, std::span<const std::string> kernels) const;
};

struct CardSettings {
    // Throws InputError, which names the variable.
    static CardSettings from_environment(const ChipSpec& chip);

    std::filesystem::path out;  // empty for the default
    uint64_t most_bytes = 0;
    bool is_quiet = false;

    bool stops_on_error = false;
    std::vector<std::string> allowed_rules;
    Cycle most_cycles = 0;  // of one launch

    TraceOptions trace;  // its cycles count from the start of a launch
    bool has_timeline = false;
    LaunchChoice traced;
    std::vector<Coordinate> traced_cores;  // empty for the default

    LaunchChoice captured;
    bool captures_failures = false;

    std::vector<std::filesystem::path> elf_folders;
};

}  // namespace tilesim
