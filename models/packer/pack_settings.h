#pragma once

#include <array>
#include <string_view>

#include "models/formats/encode.h"
#include "models/formats/rate.h"
#include "models/packer/edge_masks.h"
#include "models/state/dst.h"
#include "models/state/strides.h"

namespace tilesim {

// How a PACR steps one channel of its counters.
struct ChannelStep {
    void apply(AddressChannel& channel) const {
        if (clears_y) {
            channel.y.set(0);
        } else if (returns_y) {
            channel.y.add_to_checkpoint(y);
        } else {
            channel.y.add(y);
        }
        if (clears_z) {
            channel.z.set(0);
        } else {
            channel.z.add(z);
        }
    }

    uint32_t y = 0;
    uint32_t z = 0;
    bool returns_y = false;
    bool clears_y = false;
    bool clears_z = false;
};

// The packer's first configuration context as a thread sees it, except for what changes with every tile.
struct PackSettings {
    static PackSettings read(const ConfigReader& config, const Timing& timing);

    std::string_view missing;  // a feature in use that the model lacks

    Strides in_strides;  // in bytes of the input format
    uint32_t in_datum_shift = 0;
    std::array<std::array<ChannelStep, 2>, 4> steps{};  // by address modifier and channel
    DstLayout dst_layout;
    bool reads_wide_rows = false;

    EdgeMasks edge_masks;
    uint8_t rows_per_face = 0;
    // The mask row at which a PACR starts comes from these and the Dst offset.
    uint32_t first_mask_row = 0;
    uint32_t dst_offset_shift = 0;

    Encoding encoding;
    Rate row_rate;
    bool holds_wide_output = false;
    bool pads_last_group = false;

    Strides out_strides;  // in bytes
    // These count words of L1.
    uint32_t header_words = 0;
    uint32_t exponent_words = 0;
    uint32_t last_word = 0;
    uint32_t wrap_words = 0;
};

}  // namespace tilesim
