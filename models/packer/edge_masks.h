#pragma once

#include <array>

#include "models/state/config.h"

namespace tilesim {

// The tables that say which columns of each row of a tile survive packing.
class EdgeMasks {
public:
    static EdgeMasks read(const ConfigReader& config);

    uint16_t kept_columns(unsigned face, unsigned row) const {
        return masks_[entry(row_sets_[entry(face_sets_, face)], row)];
    }

private:
    // A table is sixteen two-bit entries.
    static unsigned entry(uint32_t table, unsigned index) { return table >> 2 * (index % 16) & 3; }

    uint32_t face_sets_ = 0;
    std::array<uint32_t, 4> row_sets_{};
    std::array<uint16_t, 4> masks_{};
};

// Where in its tile the packer is, for the edge masks.
struct TilePosition {
    // A step that passes the end of a face without landing on it does not start the next.
    void advance(unsigned rows, uint8_t rows_per_face) {
        row += rows;
        if (row == rows_per_face) {
            row = 0;
            ++face;
        }
    }

    uint8_t row = 0;
    uint8_t face = 0;
};

}  // namespace tilesim
