// The keys of soc_descriptor.yaml that every reader takes. Each host adds keys of its own.
#pragma once

#include <string>
#include <vector>

#include "models/spec/chip_spec.h"

namespace tilesim {

// A bank of tt-metal's allocator: one part of a DRAM channel, and the port that leads to it.
struct DramView {
    size_t channel;
    std::vector<unsigned> ports;  // one for each NoC, or for ttnn 0.59 one for both
    uint64_t part;
};

// What read_soc_descriptor turns back into the chip's grid.
std::string soc_descriptor_text(const ChipSpec& chip);

std::string dram_views_text(const ChipSpec& chip, const std::vector<DramView>& views);

// A YAML list, which is broken into lines if it is long.
std::string places_text(const std::vector<Coordinate>& places, size_t in_each_line = 16);

}  // namespace tilesim
