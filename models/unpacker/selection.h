#pragma once

#include "models/unpacker/unpack_job.h"

namespace tilesim {

struct InputRequest {
    uint32_t tile;  // its address in L1
    uint32_t plane;
    const AddressCounters& counters;  // for X and Y
    bool row_search;
};

// The datums of a tile that an UNPACR asks for. After a fault there are none.
struct Selection {
    uint64_t tile = 0;
    uint64_t first = 0;
    uint32_t inputs = 0;
    uint32_t skipped = 0;
    uint32_t outputs = 0;
    std::optional<Rule> fault;
};

[[gnu::always_inline]] inline Selection select_plain(const InputRequest& request, const UnpackContext& context) {
    const StoredTileShape& tile = context.tile;
    uint32_t y = request.counters[0].y.value & 0xff;
    uint32_t begin = request.counters[0].x.value;
    uint32_t end = request.counters[1].x.value + 1;
    if (request.row_search && tile.blobs == 0) [[unlikely]] {
        begin = 0;
        --end;
    } else if (request.row_search) [[unlikely]] {
        // Y names the first blob of the plane, and X the last.
        const auto start_of = [&](unsigned blob) { return (uint64_t{tile.blob_starts} >> 4 * blob & 15) * kColumns; };
        const unsigned after = begin % 8 + 1;
        begin = start_of(y % 8);
        end = after == tile.blobs ? tile.x_dim & 0x1f0 : start_of(after);
        y = 0;
    }
    if (end < begin || end > context.x_limit) [[unlikely]] {
        return {.fault = Rule::UnpackRange};
    }
    return {.tile = request.tile,
            .first = (uint64_t{request.plane} * tile.y_dim + y) * tile.x_dim + begin,
            .inputs = end - begin,
            .outputs = end - begin};
}

Selection select_compressed(const InputRequest& request, const UnpackContext& context, const ZeroedMemory& l1);

// What a card would get wrong about these datums on their way to the datum `output` of a register file.
[[gnu::always_inline]] inline std::optional<Rule> alignment_fault(const Selection& selection, uint32_t output, Src src,
                                                                  const UnpackContext& context) {
    constexpr uint32_t kWordBits = 8 * kL1WordBytes;
    constexpr uint32_t kExponentWordDatums = kColumns * kL1WordBytes;
    const uint32_t datums = selection.inputs;
    const uint32_t off_word = selection.first * context.datum_bits % kWordBits;
    const uint32_t row_in_face = (output / kColumns - kRowsBeforeFirst) % kFaceRows;
    const bool crosses_face = datums > (kFaceRows - row_in_face) * kColumns && src == Src::A && !context.to_dst;
    if ((off_word == 0 && !crosses_face && context.datum_bits != 4) || context.modes.compressed) [[likely]] {
        return std::nullopt;
    }
    bool misaligned = off_word != 0 && (context.transpose || context.tilize);
    if (context.reads_exponents) {
        const uint32_t in_group = selection.first % kExponentWordDatums;
        misaligned |= off_word != 0 && (in_group % kColumns != 0 || off_word + datums * context.datum_bits > kWordBits);
        misaligned |= context.datum_bits == 4 && context.burst_rows == 8 && in_group != 0 &&
                      in_group + datums > kExponentWordDatums;
    }
    if (misaligned || (crosses_face && off_word != 0 && context.splits_rows)) {
        return Rule::UnpackMisaligned;
    }
    if (crosses_face && row_in_face % context.burst_rows != 0) {
        return Rule::UnpackBurstCrossesFace;
    }
    return std::nullopt;
}

}  // namespace tilesim
