#include "models/unpacker/selection.h"

#include <algorithm>
#include <cstring>

namespace tilesim {

// A table at the head of the tile says at which of the stored datums each row starts.
Selection select_compressed(const InputRequest& request, const UnpackContext& context, const ZeroedMemory& l1) {
    const StoredTileShape& tile = context.tile;
    const uint32_t x_begin = request.counters[0].x.value;
    const uint32_t x_end = request.counters[1].x.value + 1;
    const uint32_t first_row = request.counters[0].y.value & 0xff;
    const uint32_t end_row = (request.row_search ? x_begin & 0xff : first_row) + 1;
    const uint64_t plane_rows = request.row_search && tile.blobs != 0 ? tile.blobs : tile.y_dim;
    const uint64_t table =
        uint64_t{request.tile} + tile.row_starts_offset + request.plane * plane_rows * sizeof(uint16_t);
    if (!l1.holds(table, (std::max(first_row, end_row) + 1) * sizeof(uint16_t))) {
        return {.fault = Rule::UnpackOutsideL1};
    }
    const auto start_of = [&](uint32_t row) -> uint32_t {
        uint16_t start = 0;
        std::memcpy(&start, l1.data() + table + row * sizeof(start), sizeof(start));
        return start;
    };
    const uint32_t first = start_of(first_row);
    if (request.row_search || (x_begin == 0 && x_end == tile.x_dim)) {
        if (start_of(end_row) < first) {
            return {.fault = Rule::UnpackRange};
        }
        // A datum brings 15 zeros at most.
        const uint32_t inputs = start_of(end_row) - first;
        return {.tile = request.tile, .first = first, .inputs = inputs, .outputs = inputs * 16};
    }
    if (x_end < x_begin || x_end > context.x_limit) {
        return {.fault = Rule::UnpackRange};
    }
    return {.tile = request.tile, .first = first, .inputs = x_end, .skipped = x_begin, .outputs = x_end - x_begin};
}

}  // namespace tilesim
