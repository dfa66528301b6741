#include "models/packer/pack_pipeline.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "models/formats/layout.h"
#include "models/state/dst_place.h"

namespace tilesim {
namespace {

constexpr Row kZeroRow{};

uint32_t byte_address_of(uint32_t word) { return (word & 0x1ffff) * kL1WordBytes; }

// Some conversions work on four rows at a time, and write twice the rows of a last group that is not full.
unsigned rows_of_padding(unsigned tile_rows) {
    const unsigned rest = tile_rows % kReadInterfaces;
    return std::min(rest, kReadInterfaces - rest);
}

}  // namespace

void PackPipeline::convert(PackJob& job, Cycle now) {
    const PackSettings& settings = settings_for(job.issue);
    if (job.rows != 0) {
        MaskedRows rows;
        read_dst(settings, job, now, rows);
        settings.edge_masks.look_up(job.first_mask_face + tile_.position.face, job.first_mask_row + tile_.position.row,
                                    rows.kept_columns);
        tile_.position.advance(job.rows, settings.rows_per_face);
        encode_rows(settings.encoding, rows, job.packed);
    }
    place_output(settings, job);
    if (job.ends_tile) {
        tile_ = {};
    }
}

// An invalid row reads as zeros, and so does an interface that is not enabled.
inline void PackPipeline::read_dst(const PackSettings& settings, const PackJob& job, Cycle now,
                                   MaskedRows& rows) const {
    const Dst& dst = state_.dst;
    const bool wide = settings.reads_wide_rows;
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
    const unsigned rows = job.rows;
    if (job.opens_tile) {
        tile_.next_exponent = byte_address_of(job.tile_word);
        tile_.next_datum = byte_address_of(job.tile_word + settings.exponent_words);
    }
    tile_.rows += rows + job.zero_rows;
    const unsigned zero_rows =
        job.zero_rows + (job.ends_tile && settings.pads_last_group ? rows_of_padding(tile_.rows) : 0);

    const unsigned row_bytes = settings.encoding.row_bytes();
    job.datums = {tile_.next_datum, rows * row_bytes, zero_rows * row_bytes};
    tile_.next_datum += job.datums.bytes + job.datums.zeros;

    job.exponents = {};
    if (settings.encoding.shares_exponents()) {
        job.exponents = {tile_.next_exponent, rows, zero_rows};
        tile_.next_exponent += rows + zero_rows;
        if (job.ends_tile) {
            job.exponents.zeros += -tile_.next_exponent % kL1WordBytes;
        }
    }
}

void PackPipeline::write(const PackJob& job, Cycle now) {
    write_output(job.exponents, job.packed.exponents.data(), job.issue, now);
    write_output(job.datums, job.packed.datums.data(), job.issue, now);
}

inline void PackPipeline::write_output(const PackJob::Output& output, const uint8_t* bytes, const Issue& issue,
                                       Cycle now) {
    const uint32_t size = output.bytes + output.zeros;
    if (size == 0) {
        return;
    }
    if (!state_.l1.holds(output.address, size)) {
        return state_.events.report(now, issue, Rule::PackOutsideL1);
    }
    std::memcpy(state_.l1.data() + output.address, bytes, output.bytes);
    if (output.zeros != 0) {
        std::memset(state_.l1.data() + output.address + output.bytes, 0, output.zeros);
    }
    state_.write_watch.written(output.address, size, now);
    state_.events.emit(L1Packed{now, issue, output.address, size});
}

}  // namespace tilesim
