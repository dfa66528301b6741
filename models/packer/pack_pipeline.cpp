#include "models/packer/pack_pipeline.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "models/events/unmodelled.h"
#include "models/formats/layout.h"

namespace tilesim {
namespace {

constexpr Row kZeroRow{};

// An invalid row reads as zeros.
MaskedRow read_dst(const TensixState& state, const PackSettings& settings, unsigned row) {
    const DstLayout layout = settings.dst_layout;
    const bool wide_rows = settings.reads_wide_rows || (state.debug_features & TensixState::kNarrowDstIsHighHalf) != 0;
    if (!state.dst.valid[wide_rows ? layout.wide_flag_row(row) : layout.narrow_row(row)]) {
        return {&kZeroRow, &kZeroRow};
    }
    const Row* high = &state.dst.rows[wide_rows ? layout.wide_row(row) : layout.narrow_row(row)];
    return {high, settings.reads_wide_rows ? high + DstLayout::kLowHalfOffset : &kZeroRow};
}

uint32_t byte_address_of(uint32_t word) { return (word & 0x1ffff) * kL1WordBytes; }

// Some conversions work on four rows at a time, and write twice the rows of a last group that is not full.
unsigned rows_of_padding(unsigned tile_rows) {
    const unsigned rest = tile_rows % PackedRows::kMaxRows;
    return std::min(rest, PackedRows::kMaxRows - rest);
}

}  // namespace

const PackSettings& PackPipeline::settings_for(const Issue& issue) {
    const PackSettings& settings = settings_.of(issue.thread);
    if (!settings.missing.empty()) {
        unmodelled(issue, settings.missing);
    }
    return settings;
}

void PackPipeline::convert(PackJob& job, Cycle now) {
    const PackSettings& settings = settings_for(job.issue);
    place_output(settings, job.interfaces != 0 ? read_rows(settings, job, now) : 0, job);
    if (job.ends_tile) {
        tile_ = {};
    }
}

unsigned PackPipeline::read_rows(const PackSettings& settings, PackJob& job, Cycle /*now*/) {
    std::array<MaskedRow, PackedRows::kMaxRows> rows;
    const unsigned face = job.first_mask_face + tile_.position.face;
    const unsigned mask_row = job.first_mask_row + tile_.position.row;
    unsigned count = 0;
    for (uint32_t left = job.interfaces; left != 0; left &= left - 1, ++count) {
        rows[count] = read_dst(state_, settings, (job.first_row + std::countr_zero(left) * job.row_step) % Dst::kRows);
        rows[count].kept_columns = settings.edge_masks.kept_columns(face, mask_row + count);
    }
    tile_.position.advance(count, settings.rows_per_face);
    encode_rows(settings.encoding, {rows.data(), count}, job.packed);
    return count;
}

void PackPipeline::place_output(const PackSettings& settings, unsigned rows, PackJob& job) {
    if (!tile_.open) {
        tile_.open = rows + job.zero_rows != 0;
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
