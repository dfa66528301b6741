#pragma once

#include <array>
#include <cstring>

#include "models/formats/encode.h"
#include "models/formats/layout.h"
#include "models/state/config.h"

namespace tilesim {

// The tables that say which columns of each row of a tile survive packing.
class EdgeMasks {
public:
    static EdgeMasks read(const ConfigReader& config, unsigned context);

    using Four = std::array<uint16_t, kReadInterfaces>;

    // The masks of consecutive rows of a face, which wrap after sixteen.
    Four from(unsigned face, unsigned first_row) const {
        Four masks;
        std::memcpy(&masks, &row_sets_[entry(face_sets_, face)][first_row % kFaceRows], sizeof(masks));
        return masks;
    }
    uint16_t of(unsigned face, unsigned row) const { return from(face, row)[0]; }
    // Those of any rows, if is_uniform().
    Four uniform() const { return {row_sets_[0][0], row_sets_[0][1], row_sets_[0][2], row_sets_[0][3]}; }
    bool varies_within(unsigned face) const;
    bool is_uniform() const { return is_uniform_; }

private:
    // A table is sixteen two-bit entries.
    static unsigned entry(uint32_t table, unsigned index) { return table >> 2 * (index % 16) & 3; }

    bool is_uniform_ = false;  // every row has the first mask
    uint32_t face_sets_ = 0;
    // A mask for each row of a face, and then the first three again.
    std::array<std::array<uint16_t, kFaceRows + kReadInterfaces - 1>, 4> row_sets_{};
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

// The same for a packer that counts datums. The end of a tile does not reset it.
struct DatumPosition {
    // By a row at most.
    void advance(unsigned datums, uint8_t rows_per_face, bool faces_first) {
        column += datums;
        if (column < kColumns) {
            return;
        }
        column -= kColumns;
        uint8_t& inner = faces_first ? place.face : place.row;
        if (++inner == rows_per_face) {
            inner = 0;
            ++(faces_first ? place.row : place.face);
        }
    }

    // The same as so many whole rows, where rows count first.
    void advance_rows(unsigned rows, uint8_t rows_per_face) {
        const unsigned ahead = rows_ahead(rows_per_face);
        if (rows < ahead) {
            place.row += rows;
            return;
        }
        const unsigned period = static_cast<uint8_t>(rows_per_face - 1) + 1;
        place.face += 1 + (rows - ahead) / period;
        place.row = (rows - ahead) % period;
    }

    unsigned rows_ahead(uint8_t rows_per_face) const { return static_cast<uint8_t>(rows_per_face - 1 - place.row) + 1; }
    // Whether whole rows from here on are consecutive rows of one face.
    bool has_rows_ahead(unsigned rows, uint8_t rows_per_face) const {
        return column == 0 && rows <= rows_ahead(rows_per_face);
    }

    uint8_t column = 0;
    TilePosition place;
};

}  // namespace tilesim
