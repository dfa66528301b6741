#include <bit>
#include <cstring>

#include "models/formats/layout.h"
#include "models/packer/pack_flow.h"
#include "models/packer/pack_pipeline.h"
#include "models/state/dst_place.h"
#include "models/state/pinned.h"

namespace tilesim {
namespace {

constexpr Row kZeroRow{};

uint32_t byte_address_of(uint32_t word) { return (word & 0x1ffff) * kL1WordBytes; }

// The flags of four rows, as one word.
using GroupFlags = uint32_t;
constexpr auto kAllSet = std::bit_cast<GroupFlags>(std::array{true, true, true, true});

GroupFlags flags_of(const std::array<bool, Dst::kRows>& flags, DstPlace first) {
    GroupFlags word = 0;
    std::memcpy(&word, &flags[first.flag], sizeof(word));
    return word;
}

}  // namespace

uint32_t PackPipeline::convert_due(PackQueue& jobs, uint32_t index, Cycle now) {
    // Nothing that a job samples can change within one call, so the short way's conditions are found once.
    uint32_t stream = UINT32_MAX;
    const PackSettings* plain = nullptr;
    ConvertedTile* tile = nullptr;
    Row* largest_exponents = nullptr;
    for (; index < jobs.size() && jobs[index].reads_at <= now; ++index) {
        PackJob& job = pinned(jobs[index]);
        if (job.is_plain && job.issue.thread + job.packer * 4 != stream) {
            stream = job.issue.thread + job.packer * 4;
            tile = &tiles_[job.packer];
            largest_exponents = &state_.packed_exponents[job.packer].largest_by_column;
            const PackSettings& settings = settings_for(job);
            plain =
                settings.treats_rows_alike && !counts_exponents() && !pack_flow::wanted(state_) ? &settings : nullptr;
        }
        if (!job.is_plain || plain == nullptr || !convert_plain(*plain, *tile, *largest_exponents, job)) {
            convert(job, now);
        }
    }
    return index;
}

// Returns false, having done nothing, if a row is invalid or has something to report.
[[gnu::always_inline]] inline bool PackPipeline::convert_plain(const PackSettings& settings, ConvertedTile& tile,
                                                               Row& largest_exponents, PackJob& job) {
    const Dst& dst = state_.dst;
    const bool wide = settings.formats.reads_wide_rows;
    const DstPlace first = place_of(job.first_row, settings.dst_layout, views_wide_rows(settings));
    if (flags_of(dst.valid, first) != kAllSet || (wide && flags_of(dst.low_half_unspecified, first) != GroupFlags{})) {
        return false;
    }
    MaskedRows rows;
#pragma GCC unroll 4
    for (unsigned slot = 0; slot < kReadInterfaces; ++slot) {
        rows.high[slot] = &dst.rows[first.high + slot];
        rows.low[slot] = wide ? &dst.rows[first.high + slot + DstLayout::kLowHalfOffset] : &kZeroRow;
    }
    settings.edge_masks.look_up(0, 0, rows.kept_columns);
    tile.position.advance(kReadInterfaces, settings.rows_per_face);
    encode_rows(settings.formats.encoding, rows, job.packed, largest_exponents);

    job.adder = settings.formats.adder;
    job.datums = {tile.next_datum, kReadInterfaces * settings.formats.encoding.row_bytes()};
    job.exponents = {tile.next_exponent, settings.writes_exponents ? kReadInterfaces : 0};
    tile.next_datum += job.datums.bytes;
    tile.next_exponent += job.exponents.bytes;
    return true;
}

[[gnu::flatten, gnu::noinline]] void PackPipeline::convert(PackJob& job, Cycle now) {
    const PackSettings& settings = pinned(settings_for(job));
    if (job.rows != 0) {
        MaskedRows rows;
        read_dst(settings, job, now, rows);
        choose_masks(settings, job, rows);
        for (unsigned row = job.rows; row < kReadInterfaces && settings.formats.encoding.masked_cell != 0; ++row) {
            rows.kept_columns[row] = UINT16_MAX;  // or the statistics would see minus infinity in an unused row
        }
        const OpenStep step = pack_flow::wanted(state_)
                                  ? pack_flow::convert(state_, settings, job, rows, views_wide_rows(settings), now)
                                  : nullptr;
        if (job.unusual.datums || counts_exponents()) {
            convert_in_steps(settings, rows, job);
        } else {
            encode_rows(settings.formats.encoding, rows, job.packed,
                        state_.packed_exponents[job.packer].largest_by_column);
        }
    } else if (job.unusual.regroups) {
        const OpenStep step = pack_flow::wanted(state_) ? pack_flow::regroup(state_, settings, job, now) : nullptr;
        regroup(settings, {}, job);
    }
    place_output(settings, job);
    if (job.unusual.datums && settings.compresses) {
        compress(settings, job);
    }
    if (job.ends_tile) {
        tiles_[job.packer].position = {};
        if (job.unusual.tells_size) {
            measure_tile(settings, job);
        }
    }
}

inline void PackPipeline::choose_masks(const PackSettings& settings, const PackJob& job, MaskedRows& rows) {
    if (job.sampled == nullptr) {
        TilePosition& position = tiles_[0].position;
        const unsigned face = job.first_mask_face + position.face;
        settings.edge_masks.look_up(face, job.first_mask_row + position.row, rows.kept_columns);
        rows.descale = settings.descales[face % settings.descales.size()];
        position.advance(job.rows, settings.rows_per_face);
    } else if (settings.treats_rows_alike) {
        settings.edge_masks.look_up(0, 0, rows.kept_columns);
    } else {
        rows.kept_columns = job.kept_columns;
        rows.descale = job.descale;
    }
}

// An invalid row reads as zeros, and so does an interface that is not enabled.
inline void PackPipeline::read_dst(const PackSettings& settings, const PackJob& job, Cycle now,
                                   MaskedRows& rows) const {
    const Dst& dst = state_.dst;
    const bool wide = settings.formats.reads_wide_rows;
    const bool wide_view = views_wide_rows(settings);
    bool unspecified = false;
    const auto read = [&](unsigned slot, DstPlace place) {
        const bool valid = dst.valid[place.flag];
        rows.high[slot] = valid ? &dst.rows[place.high] : &kZeroRow;
        rows.low[slot] = valid && wide ? &dst.rows[place.high + DstLayout::kLowHalfOffset] : &kZeroRow;
        unspecified |= valid && wide && dst.low_half_unspecified[place.flag];
    };
    if (job.reads_one_group()) {
        const DstPlace first = place_of(job.first_row, settings.dst_layout, wide_view);
#pragma GCC unroll 4
        for (unsigned slot = 0; slot < kReadInterfaces; ++slot) {
            read(slot, {first.high + slot, first.flag + slot});
        }
    } else {
        rows.high.fill(&kZeroRow);
        rows.low.fill(&kZeroRow);
        for (uint32_t slot = 0, left = job.interfaces; left != 0; ++slot, left &= left - 1) {
            read(slot, place_of(job.first_row + std::countr_zero(left) * job.row_step, settings.dst_layout, wide_view));
        }
    }
    if (unspecified) {
        state_.events.report(now, job.issue, Rule::UnspecifiedLowHalf);
    }
}

inline void PackPipeline::place_output(const PackSettings& settings, PackJob& job) {
    ConvertedTile& tile = tiles_[job.packer];
    if (job.opens_tile) {
        tile.address = tile.next_exponent = byte_address_of(job.tile_word);
        tile.first_datum = tile.next_datum = byte_address_of(job.tile_word + settings.exponent_words);
    } else if (job.unusual.moves_tile) {
        job.moved_by = byte_address_of(job.tile_word) - tile.address;
        tile.address += job.moved_by;
        tile.next_exponent += job.moved_by;
        tile.next_datum += job.moved_by;
    }
    const auto place = [&](uint32_t& next, uint32_t bytes, uint32_t zeros) {
        const PackJob::Output output{next, bytes, zeros + (job.ends_tile ? -(next + bytes + zeros) % kL1WordBytes : 0)};
        next += bytes + zeros;
        return output;
    };
    const uint32_t bits = settings.formats.encoding.datum_bits;
    job.adder = settings.formats.adder;
    job.datums = place(tile.next_datum, job.rows * job.row_datums * bits / 8, job.zero_datums * bits / 8);
    job.exponents =
        settings.writes_exponents ? place(tile.next_exponent, job.rows, job.zero_blocks) : PackJob::Output{};
}

// No source defines a tile's size. This counts the words that the packer writes.
inline void PackPipeline::measure_tile(const PackSettings& settings, PackJob& job) const {
    const ConvertedTile& tile = tiles_[job.packer];
    const auto words = [](uint32_t bytes) { return (bytes + kL1WordBytes - 1) / kL1WordBytes; };
    uint32_t size = 0;
    if (settings.compresses) {
        for (const PackedSection& section : job.compressed) {
            size += words(section.bytes.size());
        }
    } else {
        size = words(tile.next_datum - tile.first_datum) + words(tile.next_exponent - tile.address);
        job.told.tile.zero_rows = 0;
    }
    job.told.tile.size = size;
    job.told.counts_header = settings.counts_header;
    job.told.is_queued = settings.queues_sizes;
}

}  // namespace tilesim
