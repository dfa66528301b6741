#pragma once

#include <vector>

#include "models/packer/pack_job.h"

namespace tilesim {

// Collects a tile's datums, and replaces up to fifteen zeros after each by a count.
class Compressor {
public:
    static constexpr size_t kMaxDatums = 0xffff;  // that a row's start can name

    void add(uint16_t high, uint16_t low);
    void end_row();
    bool row_is_empty() const { return kept_.size() == (row_ends_.empty() ? 0 : row_ends_.back()); }
    // A bit for each of the first 32 rows that held only zeros.
    uint32_t zero_rows() const;
    size_t size() const { return std::max(kept_.size(), row_ends_.size()); }

    // Gives the row starts, the exponents and the datums with their counts, and forgets the tile.
    std::vector<PackedSection> finish(const Encoding& encoding);

private:
    struct Kept {
        uint16_t high = 0;
        uint16_t low = 0;
        uint8_t zeros = 0;
    };

    std::vector<Kept> kept_;
    std::vector<uint32_t> row_ends_;
};

}  // namespace tilesim
