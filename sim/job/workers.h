// Reads the names of cores: "0,0" is a logical one, "1-2" a place on NoC 0, and "A:B" the workers in a rectangle.
#pragma once

#include <optional>
#include <string_view>

#include "sim/job/worker_names.h"

namespace tilesim {

class Node;

// Names with spaces or semicolons between them, "all", or a count of the first cores. They keep their order, and a
// rectangle goes row by row. Throws InputError.
std::vector<Coordinate> read_workers(std::string_view text, const ChipSpec& chip);
// Such a text, a pair [x, y] of logical coordinates, or a list of either.
std::vector<Coordinate> read_workers(const Node& node, const ChipSpec& chip);
// Likewise, but a name such as "0-0" may also be a place of DRAM, and may come twice.
std::vector<Coordinate> read_places(const Node& node, const ChipSpec& chip);

// One worker among `running`. Throws InputError.
Coordinate read_worker(std::string_view text, std::span<const Coordinate> running, const ChipSpec& chip);

// The number of the DRAM channel that answers there.
std::optional<size_t> channel_at(Coordinate place, const ChipSpec& chip);

}  // namespace tilesim
