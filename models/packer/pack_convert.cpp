#include <algorithm>
#include <bit>
#include <cstring>

#include "models/events/unmodelled.h"
#include "models/formats/layout.h"
#include "models/packer/pack_pipeline.h"
#include "models/state/dst_place.h"

namespace tilesim {
namespace {

constexpr Row kZeroRow{};

uint32_t byte_address_of(uint32_t word) { return (word & 0x1ffff) * kL1WordBytes; }

void count_exponents(const WideRow& row, uint32_t columns, uint16_t exponent_bits, ExponentStatistics& statistics) {
    for (; columns != 0; columns &= columns - 1) {
        const unsigned exponent =
            (row.high[std::countr_zero(columns)] & exponent_bits) >> std::countr_zero(exponent_bits);
        uint8_t& count = statistics.histogram[exponent % statistics.histogram.size()];
        count += count < UINT8_MAX ? 1 : 0;
    }
}

// Moves the chosen columns to the start of the row, and leaves zeros after them.
void keep_columns(uint32_t columns, WideRow& row) {
    WideRow kept;
    for (unsigned to = 0; columns != 0; ++to, columns &= columns - 1) {
        kept.high[to] = row.high[std::countr_zero(columns)];
        kept.low[to] = row.low[std::countr_zero(columns)];
    }
    row = kept;
}

}  // namespace

void PackPipeline::convert(PackJob& job, Cycle now) {
    const PackSettings& settings = settings_for(job);
    if (job.rows != 0) {
        MaskedRows rows;
        read_dst(settings, job, now, rows);
        const unsigned face = job.first_mask_face + tile_.position.face;
        settings.edge_masks.look_up(face, job.first_mask_row + tile_.position.row, rows.kept_columns);
        if (job.rows != kReadInterfaces) {  // so that minus infinity in an unused row does not count as seen
            std::fill(rows.kept_columns.begin() + job.rows, rows.kept_columns.end(), UINT16_MAX);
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

inline bool PackPipeline::counts_exponents() const {
    const auto enabled = [&](unsigned thread) { return state_.config.get(thread, cfg::ENABLE_ACC_STATS_Enable); };
    return (enabled(0) | enabled(1) | enabled(2)) != 0;
}

void PackPipeline::convert_in_steps(const PackSettings& settings, const MaskedRows& masked, PackJob& job) {
    const Encoding& encoding = settings.formats.encoding;
    ExponentStatistics& statistics = state_.packed_exponents;
    IntermediateRows rows;
    convert_early(encoding, masked, draw_noise(settings.formats.early_noise), rows, statistics.largest_by_column);
    const std::span<WideRow> used(rows.data(), job.rows);
    for (WideRow& row : used) {
        if (counts_exponents()) {
            count_exponents(row, job.columns, encoding.exponent_bits, statistics);
        }
        if (job.columns != UINT16_MAX) {
            keep_columns(job.columns, row);
        }
    }
    if (encoding.zeroes_below != 0) {
        apply_threshold(encoding, rows);
    }
    if (settings.compresses) {
        for (const WideRow& row : used) {
            for (unsigned column = 0; column < job.row_datums; ++column) {
                compressor_.add(row.high[column], row.low[column]);
            }
        }
        return;
    }
    convert_late(encoding, rows, draw_noise(settings.formats.late_noise), job.packed);
    const size_t bytes = job.row_datums * encoding.datum_bits / 8;
    for (size_t row = 1; row < job.rows && bytes != encoding.row_bytes(); ++row) {
        std::memmove(&job.packed.datums[row * bytes], &job.packed.datums[row * encoding.row_bytes()], bytes);
    }
}

const Noise* PackPipeline::draw_noise(bool wanted) {
    if (!wanted) {
        return nullptr;
    }
    std::array<uint64_t, sizeof(Noise) / sizeof(uint64_t)> words;
    std::ranges::generate(words, std::ref(random_));
    noise_ = std::bit_cast<Noise>(words);
    return &noise_;
}

// The model writes a compressed tile all at once, when it ends.
void PackPipeline::compress(const PackSettings& settings, PackJob& job) {
    job.datums = job.exponents = {};
    for (uint32_t index = 0; index < job.zero_datums; ++index) {
        compressor_.add(0, 0);
    }
    if (job.ends_tile || op::Pacr::decode(job.issue.word).concat % 2 == 0) {
        compressor_.end_row();
    }
    if (compressor_.size() > Compressor::kMaxDatums) {
        unmodelled(job.issue, "a compressed tile that outgrows its 16-bit row starts");
    }
    if (job.ends_tile) {
        job.compressed = compressor_.finish(settings.formats.encoding);
        job.compressed[0].address = tile_.address;
        job.compressed[1].address = tile_.address + settings.row_start_words * kL1WordBytes;
        job.compressed[2].address = job.compressed[1].address + settings.exponent_words * kL1WordBytes;
        if (!settings.writes_exponents) {
            job.compressed[1].bytes.clear();
        }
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
