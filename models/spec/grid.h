// The grids of the chips, and the coordinates by which software names their tiles.
#pragma once

#include "models/spec/chip_spec.h"

namespace tilesim {

// Each fills in the grid and NoC fields of a whole chip, with nothing harvested.
ChipSpec with_blackhole_grid(ChipSpec spec);
ChipSpec with_wormhole_grid(ChipSpec spec);

bool is_worker(const ChipSpec& spec, Coordinate place);

// NoC 1 counts from the opposite corner. The mapping is its own inverse.
Coordinate as_seen_on(const ChipSpec& spec, unsigned noc, Coordinate place);

// What the card's firmware puts in each NIU's tables: translated coordinates lead to those of the NIU's own NoC.
struct Translation {
    static constexpr unsigned kEntries = 32;

    std::array<uint8_t, kEntries> x{};
    std::array<uint8_t, kEntries> y{};
    uint32_t rows_with_raw_x = 0;
    uint32_t columns_with_raw_y = 0;

    Coordinate operator()(Coordinate translated) const;
};
Translation firmware_translation(const ChipSpec& spec, unsigned noc);

// A place's translated coordinates, which are the same on both NoCs. One that has none keeps those of NoC 0.
Coordinate translated_coordinates(const ChipSpec& spec, Coordinate place);

// What software must put in a request on this NoC to reach a place, whether or not the chip translates.
Coordinate address_on(const ChipSpec& spec, unsigned noc, Coordinate place);

}  // namespace tilesim
