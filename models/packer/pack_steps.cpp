// The slow way from Dst to packed bytes, for the modes that work between the two conversions.
#include <algorithm>
#include <bit>
#include <cstring>

#include "models/events/unmodelled.h"
#include "models/formats/layout.h"
#include "models/packer/pack_pipeline.h"

namespace tilesim {
namespace {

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

// Datums from L1 skip the early stages. Those of a block format get an exponent of zero.
void PackPipeline::read_l1(const PackSettings& settings, const PackJob& job, IntermediateRows& rows) const {
    const DataFormat format = settings.formats.in;
    const uint32_t bytes = address_unit_of(format);
    const unsigned exponent_bits = format == DataFormat::Bfp8_b ? 8 : format == DataFormat::Bfp8 ? 5 : 0;
    for (uint32_t slot = 0, left = job.interfaces; left != 0; ++slot, left &= left - 1) {
        const uint32_t address = job.source_address + std::countr_zero(left) * kColumns * bytes;
        if (!state_.l1.holds(address, kColumns * bytes)) {
            unmodelled(job.issue, "a source outside L1");
        }
        for (unsigned column = 0; column < kColumns; ++column) {
            uint32_t datum = 0;
            std::memcpy(&datum, state_.l1.data() + address + size_t{column} * bytes, bytes);
            datum <<= 32 - 8 * bytes;
            rows[slot].high[column] = (datum >> 16 & 0x8000) | (datum >> 16 & 0x7fff) >> exponent_bits;
            rows[slot].low[column] = datum;
        }
    }
}

void PackPipeline::convert_in_steps(const PackSettings& settings, const MaskedRows& masked, PackJob& job) {
    const Encoding& encoding = settings.formats.encoding;
    ExponentStatistics& statistics = state_.packed_exponents[job.packer];
    IntermediateRows rows;
    if (settings.formats.reads_l1) {
        read_l1(settings, job, rows);
    } else {
        convert_early(encoding, masked, draw_noise(settings.formats.early_noise), rows, statistics.largest_by_column);
    }
    const std::span<WideRow> used(rows.data(), job.rows);
    for (WideRow& row : used) {
        if (counts_exponents() && !settings.formats.reads_l1) {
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
                compressors_[job.packer].add(row.high[column], row.low[column]);
            }
        }
        return;
    }
    if (job.unusual.regroups) {
        return regroup(settings, rows[0], job);
    }
    convert_late(encoding, rows, draw_noise(settings.formats.late_noise), job.packed);
    const size_t bytes = job.row_datums * encoding.datum_bits / 8;
    for (size_t row = 1; row < job.rows && bytes != encoding.row_bytes(); ++row) {
        std::memmove(&job.packed.datums[row * bytes], &job.packed.datums[row * encoding.row_bytes()], bytes);
    }
}

// Adds the job's datums, from its one row or zeros, to those that wait. It then stands for the blocks that are ready.
void PackPipeline::regroup(const PackSettings& settings, const WideRow& row, PackJob& job) {
    ConvertedTile& tile = tiles_[job.packer];
    IntermediateRows blocks{tile.block};
    for (unsigned column = 0; column < job.rows * job.row_datums + job.zero_datums; ++column, ++tile.gathered) {
        blocks[tile.gathered / kColumns].high[tile.gathered % kColumns] = row.high[column];
        blocks[tile.gathered / kColumns].low[tile.gathered % kColumns] = row.low[column];
    }
    convert_late(settings.formats.encoding, blocks, draw_noise(settings.formats.late_noise), job.packed);
    job.rows = job.ends_tile ? rows_holding(tile.gathered) : tile.gathered / kColumns;
    job.row_datums = kColumns;
    job.zero_datums = job.zero_blocks = 0;
    tile.block = blocks[job.rows];
    tile.gathered = job.ends_tile ? 0 : tile.gathered % kColumns;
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
    const ConvertedTile& tile = tiles_[job.packer];
    Compressor& compressor = compressors_[job.packer];
    job.datums = job.exponents = {};
    for (uint32_t index = 0; index < job.zero_datums; ++index) {
        compressor.add(0, 0);
    }
    if (job.continues_row ? job.ends_tile && !compressor.row_is_empty()
                          : job.ends_tile || op::Pacr::decode(job.issue.word, job.issue.arch).concat % 2 == 0) {
        compressor.end_row();
    }
    if (compressor.size() > Compressor::kMaxDatums) {
        unmodelled(job.issue, "a compressed tile that outgrows its 16-bit row starts");
    }
    if (job.ends_tile) {
        job.told.tile.zero_rows = compressor.zero_rows();
        job.compressed = compressor.finish(settings.formats.encoding);
        job.compressed[0].address = tile.address;
        job.compressed[1].address = tile.address + settings.row_start_words * kL1WordBytes;
        job.compressed[2].address = job.compressed[1].address + settings.exponent_words * kL1WordBytes;
        if (!settings.writes_exponents) {
            job.compressed[1].bytes.clear();
        }
    }
}

}  // namespace tilesim
