#include <bit>

#include "models/formats/layout.h"
#include "models/packer/pack_pipeline.h"
#include "models/state/dst_place.h"

namespace tilesim {
namespace {

constexpr Row kZeroRow{};

uint32_t byte_address_of(uint32_t word) { return (word & 0x1ffff) * kL1WordBytes; }

}  // namespace

[[gnu::flatten]] void PackPipeline::convert(PackJob& job, Cycle now) {
    const PackSettings& settings = settings_for(job);
    if (job.rows != 0) {
        MaskedRows rows;
        read_dst(settings, job, now, rows);
        const unsigned face = job.first_mask_face + tile_.position.face;
        settings.edge_masks.look_up(face, job.first_mask_row + tile_.position.row, rows.kept_columns);
        for (unsigned row = job.rows; row < kReadInterfaces && settings.formats.encoding.masked_cell != 0; ++row) {
            rows.kept_columns[row] = UINT16_MAX;  // or the statistics would see minus infinity in an unused row
        }
        rows.descale = settings.descales[face % settings.descales.size()];
        tile_.position.advance(job.rows, settings.rows_per_face);
        if (job.unusual.datums || counts_exponents()) {
            convert_in_steps(settings, rows, job);
        } else {
            encode_rows(settings.formats.encoding, rows, job.packed, state_.packed_exponents.largest_by_column);
        }
    }
    place_output(settings, job);
    if (job.unusual.datums && settings.compresses) {
        compress(settings, job);
    }
    if (job.ends_tile) {
        tile_.position = {};
    }
}

// An invalid row reads as zeros, and so does an interface that is not enabled.
inline void PackPipeline::read_dst(const PackSettings& settings, const PackJob& job, Cycle now,
                                   MaskedRows& rows) const {
    const Dst& dst = state_.dst;
    const bool wide = settings.formats.reads_wide_rows;
    const bool wide_view = wide || (state_.debug_features & TensixState::kNarrowDstIsHighHalf) != 0;
    bool unspecified = false;
    const auto read = [&](unsigned slot, DstPlace place) {
        const bool valid = dst.valid[place.flag];
        rows.high[slot] = valid ? &dst.rows[place.high] : &kZeroRow;
        rows.low[slot] = valid && wide ? &dst.rows[place.high + DstLayout::kLowHalfOffset] : &kZeroRow;
        unspecified |= valid && wide && dst.low_half_unspecified[place.flag];
    };
    if (job.rows == kReadInterfaces && job.row_step == 1 && job.first_row % kReadInterfaces == 0) {
        const DstPlace first = place_of(job.first_row, settings.dst_layout, wide_view);  // no layout parts these rows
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
    if (job.opens_tile) {
        tile_.address = tile_.next_exponent = byte_address_of(job.tile_word);
        tile_.next_datum = byte_address_of(job.tile_word + settings.exponent_words);
    } else if (job.unusual.moves_tile) {
        job.moved_by = byte_address_of(job.tile_word) - tile_.address;
        tile_.address += job.moved_by;
        tile_.next_exponent += job.moved_by;
        tile_.next_datum += job.moved_by;
    }
    const auto place = [&](uint32_t& next, uint32_t bytes, uint32_t zeros) {
        const PackJob::Output output{next, bytes, zeros + (job.ends_tile ? -(next + bytes + zeros) % kL1WordBytes : 0)};
        next += bytes + zeros;
        return output;
    };
    const uint32_t bits = settings.formats.encoding.datum_bits;
    job.adder = settings.formats.adder;
    job.datums = place(tile_.next_datum, job.rows * job.row_datums * bits / 8, job.zero_datums * bits / 8);
    job.exponents =
        settings.writes_exponents ? place(tile_.next_exponent, job.rows, job.zero_blocks) : PackJob::Output{};
}

}  // namespace tilesim
