#include <bit>
#include <cstring>

#include "models/formats/layout.h"
#include "models/packer/pack_flow.h"
#include "models/packer/pack_pipeline.h"
#include "models/state/pinned.h"

namespace tilesim {
namespace {

constexpr std::array<Row, DstLayout::kLowHalfOffset + 1> kZeroRows{};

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

[[gnu::flatten]] uint32_t PackPipeline::convert_due(PackQueue& jobs, uint32_t index, Cycle now) {
    const bool counts = counts_exponents();
    for (const uint32_t size = jobs.size(); index < size; ++index) {
        PackJob& job = pinned(jobs[index]);
        if (job.reads_at > now) {
            break;
        }
        if (job.rows == 0 || job.unusual.datums || counts || pack_flow::wanted(state_)) [[unlikely]] {
            convert_unusual(job, now);
        } else {
            convert_usual(job, now);
        }
    }
    return index;
}

inline void PackPipeline::convert_usual(PackJob& job, Cycle now) {
    const PackSettings& settings = pinned(settings_for(job));
    MaskedRows rows;
    read_dst(settings, job, now, rows);
    choose_masks(settings, job, rows);
    encode(settings, rows, job);
    place_output(settings, job);
    end_tile(settings, job);
}

[[gnu::noinline]] void PackPipeline::convert_unusual(PackJob& job, Cycle now) {
    const PackSettings& settings = settings_for(job);
    const auto waiting = [&] { return pack_flow::Waiting{tiles_[job.packer].block.high, tiles_[job.packer].gathered}; };
    if (job.rows != 0) {
        MaskedRows rows;
        read_dst(settings, job, now, rows);
        choose_masks(settings, job, rows);
        const OpenStep step = pack_flow::wanted(state_) ? pack_flow::convert(state_, settings, job, rows,
                                                                             views_wide_rows(settings), waiting(), now)
                                                        : nullptr;
        if (job.unusual.datums || counts_exponents()) {
            convert_in_steps(settings, rows, job);
        } else {
            encode(settings, rows, job);
        }
    } else if (job.unusual.regroups) {
        const OpenStep step =
            pack_flow::wanted(state_) ? pack_flow::regroup(state_, settings, job, waiting(), now) : nullptr;
        regroup(settings, {}, job);
    }
    place_output(settings, job);
    if (job.unusual.datums && settings.compresses) {
        compress(settings, job);
    }
    end_tile(settings, job);
}

inline void PackPipeline::encode(const PackSettings& settings, const MaskedRows& rows, PackJob& job) {
    settings.formats.encode(settings.formats.encoding, rows, job.packed,
                            state_.packed_exponents[job.packer].largest_by_column);
}

inline void PackPipeline::choose_masks(const PackSettings& settings, const PackJob& job, MaskedRows& rows) {
    TilePosition& position = tiles_[0].position;
    if (settings.treats_rows_alike) {
        rows.kept_columns = settings.edge_masks.uniform();
    } else if (job.sampled == nullptr) {
        const unsigned face = job.first_mask_face + position.face;
        rows.kept_columns = settings.edge_masks.from(face, job.first_mask_row + position.row);
        rows.descale = settings.descales[face % settings.descales.size()];
    } else {
        rows.kept_columns = job.kept_columns;
        rows.descale = job.descale;
    }
    if (job.sampled == nullptr) {
        position.advance(job.rows, settings.rows_per_face);
    }
}

// Most jobs read valid rows of one group, which needs one place and one look at the flags.
inline void PackPipeline::read_dst(const PackSettings& settings, const PackJob& job, Cycle now,
                                   MaskedRows& rows) const {
    const Dst& dst = state_.dst;
    rows.count = job.rows;
    const unsigned in_group = job.first_row % kReadInterfaces;
    if (job.row_step == 1 && job.interfaces == (1U << job.rows) - 1 && in_group + job.rows <= kReadInterfaces) {
        const DstPlace group = settings.dst_groups->place_of_group(job.first_row, views_wide_rows(settings));
        if (flags_of(dst.valid, group) == kAllSet &&
            (!settings.formats.reads_wide_rows || flags_of(dst.low_half_unspecified, group) == 0)) [[likely]] {
            const Row* first = &dst.rows[group.high];
            if (in_group == 0) {
                rows.high = {first, first + 1, first + 2, first + 3};
            } else {  // three rows at most, of which a third is the group's last
                rows.high = {first + in_group, first + in_group + 1, first + 3};
            }
            return;
        }
    }
    read_apart(settings, job, now, rows);
}

// An invalid row reads as zeros.
[[gnu::noinline]] void PackPipeline::read_apart(const PackSettings& settings, const PackJob& job, Cycle now,
                                                MaskedRows& rows) const {
    const Dst& dst = state_.dst;
    const bool wide_view = views_wide_rows(settings);
    bool unspecified = false;
    for (uint32_t slot = 0, left = job.interfaces; left != 0; ++slot, left &= left - 1) {
        const DstPlace place =
            settings.dst_groups->place_of_row(job.first_row + std::countr_zero(left) * job.row_step, wide_view);
        if (dst.valid[place.flag]) [[likely]] {
            rows.high[slot] = &dst.rows[place.high];
            unspecified |= dst.low_half_unspecified[place.flag];
        } else {
            rows.high[slot] = kZeroRows.data();
        }
    }
    if (unspecified && settings.formats.reads_wide_rows) [[unlikely]] {
        state_.events.report(now, job.issue, Rule::UnspecifiedLowHalf);
    }
}

inline void PackPipeline::place_output(const PackSettings& settings, PackJob& job) {
    ConvertedTile& tile = pinned(tiles_[job.packer]);
    if (job.opens_tile) {
        tile.address = tile.next_exponent = byte_address_of(job.tile_word);
        tile.first_datum = tile.next_datum = byte_address_of(job.tile_word + settings.exponent_words);
    } else if (job.unusual.moves_tile) [[unlikely]] {
        job.moved_by = byte_address_of(job.tile_word) - tile.address;
        tile.address += job.moved_by;
        tile.next_exponent += job.moved_by;
        tile.next_datum += job.moved_by;
    }
    const uint32_t bits = settings.formats.encoding.datum_bits;
    const uint32_t bytes = job.rows * job.row_datums * bits / 8;
    const uint32_t exponents = settings.writes_exponents ? job.rows : 0;
    job.adder = settings.formats.adder;
    job.datums = {tile.next_datum, bytes};
    job.exponents = {tile.next_exponent, exponents};
    tile.next_datum += bytes;
    tile.next_exponent += exponents;
    if ((job.zero_datums | job.zero_blocks) == 0 && !job.ends_tile) [[likely]] {
        return;
    }
    const auto add_zeros = [&](uint32_t& next, uint32_t zeros, PackJob::Output& output) {
        next += zeros;
        output.zeros = zeros + (job.ends_tile ? -next % kL1WordBytes : 0);
    };
    add_zeros(tile.next_datum, job.zero_datums * bits / 8, job.datums);
    if (settings.writes_exponents) {
        add_zeros(tile.next_exponent, job.zero_blocks, job.exponents);
    }
}

inline void PackPipeline::end_tile(const PackSettings& settings, PackJob& job) {
    if (job.ends_tile) [[unlikely]] {
        tiles_[job.packer].position = {};
        if (job.tells_size) {
            measure_tile(settings, job);
        }
    }
}

// No source defines a tile's size. This counts the words that the packer writes.
[[gnu::noinline]] void PackPipeline::measure_tile(const PackSettings& settings, PackJob& job) const {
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
