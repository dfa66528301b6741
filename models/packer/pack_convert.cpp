#include <bit>
#include <cstring>

#include "models/formats/layout.h"
#include "models/packer/pack_flow.h"
#include "models/packer/pack_pipeline.h"
#include "models/state/pinned.h"

namespace tilesim {
namespace {

constexpr std::array<Row, DstLayout::kLowHalfOffset + kReadInterfaces> kZeroRows{};

// The rows of a group that each set of bits names, in order.
constexpr auto kRowsNamed = [] {
    std::array<std::array<uint16_t, kReadInterfaces>, 1U << kReadInterfaces> rows{};
    for (uint32_t bits = 0; bits < rows.size(); ++bits) {
        for (uint32_t slot = 0, left = bits; left != 0; ++slot, left &= left - 1) {
            rows[bits][slot] = std::countr_zero(left);
        }
    }
    return rows;
}();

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
        if (job.is_plain && !counts && !pack_flow::wanted(state_)) [[likely]] {
            convert_plain(job, now);
        } else {
            convert_any(job, now);
        }
    }
    return index;
}

inline void PackPipeline::convert_plain(PackJob& job, Cycle now) {
    const PackSettings& settings = pinned(settings_for(job));
    MaskedRows rows;
    read_dst(settings, job, now, rows);
    choose_masks(settings, job, rows);
    encode(settings, rows, job);
    place_rows(settings, job.rows * kColumns, job);
    if (job.ends_tile) [[unlikely]] {
        place_zeros(settings, job);
        end_tile(settings, job);
    }
}

[[gnu::noinline]] void PackPipeline::convert_any(PackJob& job, Cycle now) {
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
    place_rows(settings, job.rows * job.row_datums, job);
    place_zeros(settings, job);
    if (job.unusual.datums && settings.compresses) {
        compress(settings, job);
    }
    if (job.ends_tile) {
        end_tile(settings, job);
    }
}

inline void PackPipeline::encode(const PackSettings& settings, const MaskedRows& rows, PackJob& job) {
    settings.formats.encode(settings.formats.encoding, rows, job.packed,
                            state_.packed_exponents[job.packer].largest_by_column);
}

inline void PackPipeline::choose_masks(const PackSettings& settings, const PackJob& job, MaskedRows& rows) {
    TilePosition& position = tiles_[0].position;
    if (settings.treats_rows_alike) {
        rows.kept_columns = settings.edge_masks.uniform();
        rows.descale = 0;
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

// An invalid row reads as zeros. Most jobs read within one group, whose rows are all valid or all invalid.
inline void PackPipeline::read_dst(const PackSettings& settings, const PackJob& job, Cycle now, MaskedRows& rows) {
    const Dst& dst = state_.dst;
    rows.count = job.rows;
    const uint32_t in_group = job.interfaces << job.first_row % kReadInterfaces;
    if (job.row_step != 1 || in_group >= kRowsNamed.size()) {
        return read_apart(settings, job, now, rows);
    }
    const DstPlace group = settings.dst_groups->place_of_group(job.first_row, views_wide_rows(settings));
    const GroupFlags valid = flags_of(dst.valid, group);
    rows.high = kRowsNamed[in_group];
    if (valid == kAllSet && flags_of(dst.low_half_unspecified, group) == 0) [[likely]] {
        rows.base = &dst.rows[group.high];
    } else if (valid == 0) {
        rows.base = kZeroRows.data();
    } else {
        gather(settings, job, now, rows);
    }
}

inline void PackPipeline::read_apart(const PackSettings& settings, const PackJob& job, Cycle now, MaskedRows& rows) {
    const Dst& dst = state_.dst;
    const bool wide_view = views_wide_rows(settings);
    rows.base = dst.rows.data();
    for (uint32_t slot = 0, left = job.interfaces; left != 0; ++slot, left &= left - 1) {
        const DstPlace place = settings.dst_groups->place_of_row(job.row_at(std::countr_zero(left)), wide_view);
        if (!dst.valid[place.flag] || dst.low_half_unspecified[place.flag]) [[unlikely]] {
            return gather(settings, job, now, rows);
        }
        rows.high[slot] = place.high;
    }
}

// The general way, which copies the rows.
[[gnu::noinline]] void PackPipeline::gather(const PackSettings& settings, const PackJob& job, Cycle now,
                                            MaskedRows& rows) {
    const Dst& dst = state_.dst;
    const bool wide = settings.formats.reads_wide_rows;
    bool unspecified = false;
    rows.base = gathered_.data();
    for (uint32_t slot = 0, left = job.interfaces; left != 0; ++slot, left &= left - 1) {
        const DstPlace place =
            settings.dst_groups->place_of_row(job.row_at(std::countr_zero(left)), views_wide_rows(settings));
        const Row* high = dst.valid[place.flag] ? &dst.rows[place.high] : kZeroRows.data();
        rows.high[slot] = slot;
        gathered_[slot] = *high;
        if (wide) {
            gathered_[slot + DstLayout::kLowHalfOffset] = high[DstLayout::kLowHalfOffset];
            unspecified |= dst.valid[place.flag] && dst.low_half_unspecified[place.flag];
        }
    }
    if (unspecified) {
        state_.events.report(now, job.issue, Rule::UnspecifiedLowHalf);
    }
}

inline void PackPipeline::place_rows(const PackSettings& settings, uint32_t datums, PackJob& job) {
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
    const uint32_t bytes = datums * settings.formats.encoding.datum_bits / 8;
    job.adder = settings.formats.adder;
    job.datums = {tile.next_datum, bytes};
    tile.next_datum += bytes;
    job.exponents = {};
    if (settings.writes_exponents) {
        job.exponents = {tile.next_exponent, job.rows};
        tile.next_exponent += job.rows;
    }
}

inline void PackPipeline::place_zeros(const PackSettings& settings, PackJob& job) {
    ConvertedTile& tile = tiles_[job.packer];
    const auto add_zeros = [&](uint32_t& next, uint32_t zeros, PackJob::Output& output) {
        next += zeros;
        output.zeros = zeros + (job.ends_tile ? -next % kL1WordBytes : 0);
    };
    add_zeros(tile.next_datum, job.zero_datums * settings.formats.encoding.datum_bits / 8, job.datums);
    if (settings.writes_exponents) {
        add_zeros(tile.next_exponent, job.zero_blocks, job.exponents);
    }
}

inline void PackPipeline::end_tile(const PackSettings& settings, PackJob& job) {
    tiles_[job.packer].position = {};
    if (job.tells_size) {
        measure_tile(settings, job);
    }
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
