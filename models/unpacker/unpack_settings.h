#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "models/formats/decode.h"
#include "models/formats/layout.h"
#include "models/formats/rate.h"
#include "models/state/dst.h"
#include "models/state/strides.h"

namespace tilesim {

// What one configuration context tells an unpacker.
struct UnpackContext {
    std::string_view missing;       // a feature in use that the model lacks
    std::optional<Rule> undefined;  // what is wrong with the settings

    DataFormat in_format{};
    DataFormat out_format{};
    Decoding decoding{};
    bool to_dst = false;
    bool transpose = false;
    uint32_t in_datum_bytes = 0;
    Rate datum_rate;
    uint32_t extra_cycles = 0;
    uint32_t burst_rows = 0;  // that reach SrcA at once

    // The tile in L1. The offsets count bytes from its base address.
    uint32_t x_dim = 0;
    uint32_t y_dim = 0;
    uint32_t z_dim = 0;
    uint32_t exponents_offset = 0;
    uint64_t datums_offset = 0;

    Strides out_strides;  // in bytes of the output format
    uint32_t out_datum_shift = 0;
    uint32_t out_offset = 0;  // in datums
};

// One unpacker's configuration as a thread sees it, except for what changes with every tile.
struct UnpackSettings {
    static constexpr unsigned kContexts = 2;

    static UnpackSettings read(const ConfigReader& config, unsigned unpacker, const Timing& timing);

    std::array<UnpackContext, kContexts> contexts;
    DstLayout dst_layout;
    DataFormat cleared_tag{};  // the implied format of a bank that UNPACR_NOP hands over
    uint32_t first_src_row = 0;
    bool advances_src_row = false;
    bool address_picks_face = false;  // in SrcA; otherwise the row pointer does
};

}  // namespace tilesim
