#pragma once

#include <optional>
#include <string_view>

#include "models/formats/accumulate.h"
#include "models/formats/encode.h"
#include "models/spec/data_format.h"
#include "models/state/config.h"

namespace tilesim {

// What one configuration context makes the packer do to each datum.
struct PackFormats {
    static PackFormats read(const ConfigReader& config, unsigned context);

    bool is_noisy() const { return early_noise || late_noise; }
    // Throws for what the model lacks, and reports the rest once for each tile.
    void check(const EventStream& events, const Issue& issue, bool opens_tile) const;
    // The zero datums that the converters add to a tile of so many.
    uint32_t zeros_after(uint32_t tile_datums) const;

    Encoding encoding;
    Encoder encode = nullptr;
    DataFormat in = DataFormat::Float32;
    DataFormat out = DataFormat::Float32;
    Adder adder = Adder::None;
    bool reads_l1 = false;
    bool reads_wide_rows = false;
    bool early_noise = false;
    bool late_noise = false;

    std::string_view missing;      // a mode that the model lacks
    std::string_view undescribed;  // one whose result is inferred
    bool hangs = false;
    bool adder_fits = true;
};

// The converters work on 128 bytes at a time, in which no datum takes less than two.
uint32_t datums_per_group(DataFormat in);

}  // namespace tilesim
