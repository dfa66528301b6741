#pragma once

#include "isa/ops.h"
#include "models/events/unmodelled.h"
#include "models/packer/pack_settings.h"
#include "models/state/tensix_state.h"

namespace tilesim {

// A PACR on its way through the packer.
struct PackJob {
    // Bytes bound for L1: some from `packed`, and then zeros.
    struct Output {
        uint32_t address = 0;
        uint32_t bytes = 0;
        uint32_t zeros = 0;
    };

    // From start().
    Issue issue;
    uint32_t cycles = 0;      // for which it occupies the packer
    uint32_t interfaces = 0;  // a bit for each row to read
    uint32_t rows = 0;        // how many those are
    uint32_t zero_rows = 0;   // rows to pack without reading
    uint32_t first_row = 0;
    uint32_t row_step = 0;
    uint32_t first_mask_row = 0;
    uint32_t first_mask_face = 0;
    uint32_t tile_word = 0;  // where in L1 the tile goes, if this job opens one
    bool opens_tile = false;
    bool ends_tile = false;
    bool holds_output = false;  // it stays in the packer until the next PACR starts

    // From convert().
    Output datums;
    Output exponents;
    PackedRows packed;
};

// What a PACR does, in the three stages that the packer runs at different cycles.
class PackPipeline {
public:
    explicit PackPipeline(TensixState& state) : state_(state), settings_(state.config) {}

    // Samples the addresses and steps the counters.
    void start(const Issue& issue, PackJob& job);
    // Samples Dst, the edge masks and the formats.
    void convert(PackJob& job, Cycle now);
    void write(const PackJob& job, Cycle now);

private:
    // The tile that is being written, from its first PACR to the one with Last.
    struct OpenTile {
        uint32_t next_datum = 0;
        uint32_t next_exponent = 0;
        uint32_t rows = 0;
        TilePosition position;
    };

    const PackSettings& settings_for(const Issue& issue) {
        const PackSettings& settings = settings_.of(issue.thread, state_.timing);
        if (!settings.missing.empty()) {
            unmodelled(issue, settings.missing);
        }
        return settings;
    }
    void choose_rows(const op::Pacr& op, const PackSettings& settings, const AddressCounters& counters,
                     PackJob& job) const;
    void read_dst(const PackSettings& settings, const PackJob& job, Cycle now, MaskedRows& rows) const;
    void place_output(const PackSettings& settings, PackJob& job);
    void write_output(const PackJob::Output& output, const uint8_t* bytes, const Issue& issue, Cycle now);

    TensixState& state_;
    CachedSettings<PackSettings> settings_;
    OpenTile tile_;
    bool tile_started_ = false;  // as start() sees it, which is ahead of tile_
    bool has_run_ = false;
};

}  // namespace tilesim
