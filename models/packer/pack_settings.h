#pragma once

#include <array>
#include <string_view>

#include "models/formats/rate.h"
#include "models/packer/dst_groups.h"
#include "models/packer/edge_masks.h"
#include "models/packer/pack_context.h"
#include "models/packer/pack_formats.h"
#include "models/packer/pack_job.h"
#include "models/state/live_word.h"
#include "models/state/strides.h"

namespace tilesim {

// How a PACR steps one channel of its counters.
struct ChannelStep {
    void apply(AddressChannel& channel) const {
        if (only_adds_y) [[likely]] {
            return channel.y.add(y);
        }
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
    bool only_adds_y = z == 0 && !returns_y && !clears_y && !clears_z;
};

// Where in Dst a context starts to read, and at which face of the edge masks.
struct DstTarget {
    explicit DstTarget(uint32_t word) : row(kRow.extract(word)), face(kFace.extract(word)) {}

    // They lie alike in the word of every context, on every chip.
    static constexpr FieldPlace kRow = cfg::DEST_TARGET_REG_CFG_PACK_SEC_Offset[0].on(Arch::Blackhole);
    static constexpr FieldPlace kFace = cfg::DEST_TARGET_REG_CFG_PACK_SEC_ZOffset[0].on(Arch::Blackhole);
    static_assert(kRow.mask() == cfg::DEST_TARGET_REG_CFG_PACK_SEC_Offset[3].on(Arch::Wormhole).mask() &&
                  kFace.mask() == cfg::DEST_TARGET_REG_CFG_PACK_SEC_ZOffset[3].on(Arch::Wormhole).mask());

    uint32_t row;
    uint32_t face;
};

// One configuration context as a thread sees it, except for what changes with every tile.
struct PackSettings {
    static PackSettings read(const ConfigReader& config, const Timing& timing, unsigned context);

    // Whether datums need work between the two conversions.
    bool needs_steps() const { return is_unusual && (formats.is_noisy() || compresses || formats.reads_l1); }
    uint32_t source_address(uint32_t offset) const { return (source_page << 18 | (offset & 0x3ffff)) & 0x1fffff; }
    uint32_t wrapped(uint32_t word) const { return word > last_word ? word - wrap_words : word; }
    PackJob::TileEnd end_of_tile(uint32_t rows, uint32_t cycles) const {
        return {.cycles = cycles,
                .latency = flush_latency,
                .tile_cycles = row_rate.cycles_for(rows),
                .contended_tile_cycles = contended_row_rate.cycles_for(rows)};
    }

    PackFormats formats;
    bool is_unusual = false;  // it has something to report, or needs the slow way through the stages

    Strides in_strides;  // in bytes of the input format
    uint32_t in_datum_shift = 0;
    std::array<std::array<ChannelStep, 2>, 4> steps{};  // by address modifier and channel
    LiveWord dst_target;
    DstLayout dst_layout;
    const DstGroups* dst_groups = nullptr;
    uint32_t downsampling = 0;  // a bit for each datum kept, from the start of the X range

    EdgeMasks edge_masks;
    uint8_t rows_per_face = 0;
    // The mask row at which a PACR starts comes from these and the Dst offset.
    uint32_t first_mask_row = 0;
    uint32_t dst_offset_shift = 0;
    std::array<uint8_t, 64> descales{};  // by face
    bool treats_rows_alike = false;      // one mask, and no descaling

    Rate row_rate;
    Rate contended_row_rate;       // while the NoC uses L1
    uint32_t tile_end_cycles = 0;  // to the next tile: from the start of the last PACR, or the end of the last run
    uint32_t flush_latency = 0;    // what its stages add to the time that a tile's end takes to reach L1
    bool holds_wide_output = false;
    bool writes_exponents = false;
    bool compresses = false;
    bool counts_contexts = false;
    uint32_t settling_datums = 0;  // until a tile has so many, it follows the output counters
    uint32_t rows_per_tile = 0;    // if not 0, tiles end by themselves
    uint32_t rows_per_plane = 0;   // if not 0, no PACR reads past the end of a plane
    uint32_t source_page = 0;      // of L1, in units of 256 KiB

    Strides out_strides;  // in bytes
    // These count words of L1.
    LiveWord address;
    uint32_t header_words = 0;
    uint32_t row_start_words = 0;
    uint32_t exponent_words = 0;
    uint32_t last_word = 0;
    uint32_t wrap_words = 0;

    // Only for a packer that takes runs.
    uint32_t x_stride = 0;
    uint32_t counter_thread = 0;     // whose counters it uses when a PACR overrides its own thread
    LiveWord base_address;           // packer 0's
    uint32_t base_header_words = 0;  // the same
    bool adds_address_offset = false;
    bool counts_faces_first = false;
    bool descales_by_face = false;
    bool packs_whole_rows = false;  // in the order of their faces, with no work between the two conversions
    bool counts_header = false;     // in the total of its tiles' sizes
    bool queues_sizes = false;
};

using PackSettingsCache = std::array<CachedSettings<PackSettings>, kPackContexts>;

}  // namespace tilesim
