#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "models/formats/decode.h"
#include "models/formats/layout.h"
#include "models/formats/rate.h"
#include "models/state/dst.h"
#include "models/state/live_word.h"
#include "models/state/strides.h"

namespace tilesim {

// Reading exponents and waiting for L1 cost parts of a cycle.
constexpr uint32_t kTicksPerCycle = 16;

// The modes in which datums do not go row by row from L1 to the register file.
struct IrregularModes {
    bool any() const { return compressed || fifo_bytes != 0 || spacing != 1 || column_shift != 0; }

    bool compressed = false;
    uint32_t fifo_limit = 0;  // an L1 address above this wraps
    uint32_t fifo_bytes = 0;
    uint32_t spacing = 1;     // from one output datum to the next
    bool interleave = false;  // the places between them keep their datums, and are not zeroed
    uint32_t column_shift = 0;
};

// A tile in L1. The offsets count bytes from its base address.
struct StoredTileShape {
    uint32_t x_dim = 0;
    uint32_t y_dim = 0;
    uint32_t z_dim = 0;
    uint32_t blobs = 0;        // in each XY plane
    uint32_t blob_starts = 0;  // a nibble each, counting rows
    uint32_t row_starts_offset = 0;
    uint32_t exponents_offset = 0;
    uint64_t datums_offset = 0;
};

// How rows get from L1 to a register file. A job takes this from its context in one piece.
struct UnpackStyle {
    DataFormat out_format{};
    Decoding decoding{};
    bool transpose = false;
    bool reads_exponents = false;
    uint8_t forced_exponent = 0;
    DstLayout dst_layout;
    uint32_t datum_bits = 0;
    int32_t gap = 0;  // bytes skipped after each run of rows
    uint32_t run_rows = 1;
};

// What one configuration context tells an unpacker.
struct UnpackContext : UnpackStyle {
    // Without an index, the settings that hold outside multi-context mode.
    static UnpackContext read(const ConfigReader& config, unsigned unpacker, std::optional<unsigned> index,
                              const Timing& timing);

    std::string_view missing;       // a feature in use that the model lacks
    std::optional<Rule> undefined;  // what is wrong with the settings
    std::string_view why_undefined;
    bool is_unusual = false;  // it has one of those, or irregular modes

    LiveWord base_address;
    LiveWord offset_address;
    bool to_dst = false;
    bool tilize = false;
    bool irregular = false;
    uint32_t x_limit = 0;
    Rate datum_rate;
    Rate exponent_rate;  // in ticks
    uint32_t extra_cycles = 0;
    bool takes_both_ports = false;  // to L1: the other unpacker's as well as its own
    bool splits_rows = false;       // into bursts, when its datums start within a word
    uint32_t burst_rows = 0;        // that reach SrcA at once
    StoredTileShape tile;
    IrregularModes modes;

    Strides out_strides;  // in bytes of the output format
    uint32_t out_datum_shift = 0;
    uint32_t out_offset = 0;  // in datums
};

// One unpacker's configuration as a thread sees it, except for what changes with every tile.
struct UnpackSettings {
    // Kernels use two of the eight contexts, so the others are read when they are needed.
    static constexpr unsigned kContexts = 2;

    static UnpackSettings read(const ConfigReader& config, unsigned unpacker, const Timing& timing);

    std::array<UnpackContext, kContexts> contexts;
    DataFormat cleared_tag{};       // the implied format of a bank that UNPACR_NOP hands over
    uint32_t counted_contexts = 1;  // 0 in the undocumented mode
    uint32_t first_src_row = 0;
    bool advances_src_row = false;
    bool address_picks_face = false;  // in SrcA; otherwise the row pointer does
    bool wraps_rows = false;          // which it does without a finding
};

}  // namespace tilesim
