#include "models/packer/pack_flow.h"

#include <bit>

#include "models/formats/layout.h"
#include "models/packer/pack_context.h"
#include "models/packer/pack_samples.h"
#include "models/state/dst_place.h"

namespace tilesim::pack_flow {
namespace {

using namespace cfg;
using Kind = Derivation::Kind;

constexpr unsigned kExponentsAt = offsetof(PackedRows, exponents);

OpenStep step_of(const TensixState& state, const PackJob& job, Cycle now) {
    return std::make_unique<FlowStep>(state, interest::kPackFlow, now, job.issue, Engine::Packer);
}

// Each job has cells of its own for its PackedRows.
Cell packed_cell(const PackJob& job, unsigned offset = 0) {
    const uint64_t number = job.sampled != nullptr ? job.number : job.issue.serial;
    return {Space::Packer, job.issue.thread, number * sizeof(PackedRows) + offset};
}

Region packed_region(const PackJob& job, unsigned offset, unsigned bytes) {
    const Cell first = packed_cell(job, offset);
    return {first.space, first.bank, first.index, bytes, reinterpret_cast<const uint8_t*>(&job.packed) + offset};
}

// What a job takes from Dst, and how it lays that out.
struct Conversion {
    Datum source(unsigned datum) const {
        if (in_l1) {
            const unsigned source_bits = 8 * address_unit_of(in);
            return stored_datum(in, *in_l1, uint64_t{datum} * source_bits, source_bits);
        }
        return dst_datum(in, places[datum / row_datums].high, column_of(datum), wide);
    }
    // It is kColumns for padding.
    unsigned column_of(unsigned datum) const {
        uint32_t left = columns | 1U << kColumns;
        for (unsigned skipped = datum % row_datums; skipped > 0 && !std::has_single_bit(left); --skipped) {
            left &= left - 1;
        }
        return std::countr_zero(left);
    }

    Derivation operator()(Cell cell) const {
        if (row_datums == 0) {  // downsampling has left the rows nothing but their exponents
            return constant_in({{cell}}, "padding");
        }
        const unsigned offset = cell.index - base.index;
        const bool is_exponent = offset >= kExponentsAt;
        const unsigned first = is_exponent ? (offset - kExponentsAt) * row_datums : offset * 8 / bits;
        const unsigned row = first / row_datums;
        Derivation made{.kind = is_exponent ? Kind::Maximum : Kind::Move,
                        .result = is_exponent ? Datum{{cell}} : stored_datum(out, base, uint64_t{first} * bits, bits),
                        .flags = {flag_cell(places[row].flag)}};
        if (shares_exponents && !is_exponent) {
            made.result.cells.push_back({base.space, base.bank, base.index + kExponentsAt + row});
        }
        if (column_of(first) == kColumns) {
            return constant_in(made.result, "padding");
        }
        const unsigned datums = is_exponent ? row_datums : std::max(8 / bits, 1U);
        for (unsigned datum = first; datum < first + datums && column_of(datum) != kColumns; ++datum) {
            made.operands.push_back(source(datum));
        }
        if (!in_l1) {
            is_exponent ? note_masks(made) : apply_mask(made, first);
        }
        return made;
    }

    void note_masks(Derivation& made) const { made.note = masks_in_use ? Derivation::kPassesMask : ""; }

    void apply_mask(Derivation& made, unsigned datum) const {
        if ((kept[datum / row_datums] >> column_of(datum) & 1) == 0) {
            made.kind = Kind::Masked;
        } else {
            note_masks(made);
        }
    }

    Cell base;
    DataFormat in;
    DataFormat out;
    unsigned bits;
    unsigned row_datums;
    uint32_t columns;
    bool wide;
    bool shares_exponents;
    bool masks_in_use;
    std::array<uint16_t, kReadInterfaces> kept;
    std::array<DstPlace, kReadInterfaces> places{};
    std::optional<Cell> in_l1;  // where the datums start, if they are not in Dst
};

// The format in which the packer finds datums in Dst, as far as it decides how to read them.
DataFormat format_in_dst(const PackFormats& formats) {
    const bool is_integer = register_datum(formats.in).coding == Coding::RegisterInteger;
    return !formats.reads_wide_rows ? formats.in : is_integer ? DataFormat::Int32 : DataFormat::Float32;
}

// A job whose datums follow those that wait. It gives two blocks at most, and leaves the rest waiting.
struct Regrouping {
    Datum waiting_datum(unsigned column) const { return stored_datum(waiting_format, waiting, column * 16UL, 16); }

    // Datums count from the first that waited.
    Derivation made_of(Kind kind, Datum result, unsigned first, unsigned count) const {
        Derivation made{kind, std::move(result)};
        for (unsigned datum = first; datum < std::min(first + count, waited + taken); ++datum) {
            made.operands.push_back(datum < waited ? waiting_datum(datum) : own.source(datum - waited));
        }
        if (made.operands.empty()) {
            return constant_in(made.result, "padding");
        }
        made.flags = {flag_cell(own.places[0].flag)};
        if (kind == Kind::Move && first >= waited && !own.in_l1) {
            own.apply_mask(made, first - waited);
        }
        return made;
    }

    Derivation operator()(Cell cell) const {
        if (cell.bank == waiting.bank) {
            const unsigned column = cell.index / 2;
            const unsigned datum = (waited + added) / kColumns * kColumns + column;
            return datum < waited ? Derivation{} : made_of(Kind::Move, waiting_datum(column), datum, 1);
        }
        const unsigned offset = cell.index - own.base.index;
        if (offset >= kExponentsAt) {
            return made_of(Kind::Maximum, {{cell}}, (offset - kExponentsAt) * kColumns, kColumns);
        }
        const unsigned first = offset * 8 / own.bits;
        Datum result = stored_datum(own.out, own.base, uint64_t{first} * own.bits, own.bits);
        result.cells.push_back({own.base.space, own.base.bank, own.base.index + kExponentsAt + first / kColumns});
        return made_of(Kind::Move, std::move(result), first, 8 / own.bits);
    }

    Conversion own;
    Cell waiting;
    DataFormat waiting_format;
    unsigned waited;
    unsigned taken;
    unsigned added;  // those, or zeros
};

void begin_regrouping(FlowStep& step, const PackSettings& settings, const PackJob& job, const Conversion& own,
                      Waiting waiting) {
    const Encoding& encoding = settings.formats.encoding;
    // The banks below these are the threads'.
    const Region block{Space::Packer, static_cast<uint16_t>(kThreadCount + job.packer), 0, sizeof(Row),
                       &waiting.high_halves};
    step.read(block);
    step.write(block);
    step.write(packed_region(job, 0, 2 * encoding.row_bytes()));
    step.write(packed_region(job, kExponentsAt, 2));
    const unsigned taken = job.rows * job.row_datums;
    const DataFormat format = std::popcount(encoding.exponent_bits) == 5 ? DataFormat::Float16 : DataFormat::Float16_b;
    step.begin([&](Sampler& sampler) { sample_conversion(sampler, job.context, own.wide); },
               Regrouping{own, {block.space, block.bank, 0}, format, waiting.datums, taken, taken + job.zero_datums});
}

}  // namespace

void started(const TensixState& state, const PackJob& job, const AddressChannel& in) {
    const auto sample = [&](Sampler& sampler) {
        if (job.rows != 0) {
            sample_source(sampler, job.context, in, job.first_row);
        }
        if (job.opens_tile || job.unusual.moves_tile) {
            sampler.add(Role::Address, in_context(THCON_SEC_REG1_L1_Dest_addr, job.context));
        }
    };
    step_of(state, job, job.issue.cycle)->begin(sample, nullptr);
}

void started_run(const TensixState& state, const Issue& issue, const StartedRun& run) {
    const auto sample = [&](Sampler& sampler) {
        sample_packer(sampler, run.packer);
        if (run.has_datums) {
            sample_source(sampler, run.packer, run.in, run.first_row);
            sample_conversion(sampler, run.packer, run.is_wide, true);
            sampler.add(Role::Mask, PACK_COUNTERS_SEC_pack_reads_per_xy_plane[run.packer]);
            sampler.add_counter(Role::Mask, "row counter of the edge masks", run.mask_row);
        }
        if (run.opens_tile) {
            sampler.add(Role::Address, in_context(THCON_SEC_REG1_L1_Dest_addr, run.packer));
            sampler.add(Role::Address, THCON_SEC_REG1_L1_Dest_addr[0]);
        }
    };
    FlowStep(state, interest::kPackFlow, issue.cycle, issue, Engine::Packer).begin(sample, nullptr);
}

OpenStep convert(const TensixState& state, const PackSettings& settings, PackJob& job, const MaskedRows& rows,
                 bool wide_view, Waiting waiting, Cycle now) {
    OpenStep step = step_of(state, job, now);
    const PackFormats& formats = settings.formats;
    job.described = {formats.out, formats.encoding.datum_bits};
    Conversion conversion{.base = packed_cell(job),
                          .in = format_in_dst(formats),
                          .out = formats.out,
                          .bits = formats.encoding.datum_bits,
                          .row_datums = job.row_datums,
                          .columns = job.columns,
                          .wide = formats.reads_wide_rows,
                          .shares_exponents = settings.writes_exponents,
                          .masks_in_use = !settings.edge_masks.is_uniform() || rows.kept_columns[0] != UINT16_MAX,
                          .kept = rows.kept_columns};
    const uint32_t source_bytes = kColumns * address_unit_of(formats.in);
    if (formats.reads_l1) {
        conversion.in = formats.in;
        conversion.in_l1 =
            Cell{Space::L1, 0, job.source_address + uint64_t{source_bytes} * std::countr_zero(job.interfaces)};
    }
    for (uint32_t slot = 0, left = job.interfaces; left != 0; ++slot, left &= left - 1) {
        const unsigned interface = std::countr_zero(left);
        if (formats.reads_l1) {
            step->read(step->l1(job.source_address + interface * source_bytes, source_bytes, formats.in));
            continue;
        }
        const DstPlace place = place_of(job.row_at(interface), settings.dst_layout, wide_view);
        conversion.places[slot] = place;
        step->read(step->dst(place.high, 1));
        step->read(conversion.wide ? step->dst(place.high + DstLayout::kLowHalfOffset, 1) : Region{});
        step->read(step->flags(place.flag, 1));
    }
    if (job.unusual.regroups) {
        begin_regrouping(*step, settings, job, conversion, waiting);
        return step;
    }
    if (!settings.compresses) {
        step->write(packed_region(job, 0, job.rows * job.row_datums * conversion.bits / 8));
        step->write(packed_region(job, kExponentsAt, settings.writes_exponents ? job.rows : 0));
    }
    step->begin([&](Sampler& sampler) { sample_conversion(sampler, job.context, conversion.wide); }, conversion);
    return step;
}

OpenStep regroup(const TensixState& state, const PackSettings& settings, PackJob& job, Waiting waiting, Cycle now) {
    OpenStep step = step_of(state, job, now);
    job.described = {settings.formats.out, settings.formats.encoding.datum_bits};
    const Conversion none{.base = packed_cell(job),
                          .out = job.described.format,
                          .bits = job.described.bits,
                          .wide = settings.formats.reads_wide_rows};
    begin_regrouping(*step, settings, job, none, waiting);
    return step;
}

OpenStep write(const TensixState& state, const PackJob& job, Cycle now) {
    OpenStep step = step_of(state, job, now);
    const PackJob::Output datums = job.datums;
    const PackJob::Output exponents = job.exponents;
    const bool adds = job.adder != Adder::None;
    const Region written = step->l1(datums.address, datums.bytes + datums.zeros, job.described.format);
    step->read(packed_region(job, 0, datums.bytes));
    step->read(packed_region(job, kExponentsAt, exponents.bytes));
    step->read(adds ? written : Region{});
    step->write(written);
    step->write(step->l1(exponents.address, exponents.bytes + exponents.zeros, job.described.format));
    step->begin(
        [&](Sampler& sampler) { sample_packer(sampler, job.packer); },
        [=, base = packed_cell(job), described = job.described](Cell cell) {
            const bool is_datum = cell.index - datums.address < datums.bytes + datums.zeros;
            const PackJob::Output& output = is_datum ? datums : exponents;
            const uint64_t offset = cell.index - output.address;
            if (offset >= output.bytes) {
                return adds && is_datum ? Derivation{} : constant_in({{cell}}, "padding");
            }
            if (!adds || !is_datum) {
                return copy_of({base.space, base.bank, base.index + offset + (is_datum ? 0 : kExponentsAt)}, cell);
            }
            const uint64_t first_bit = offset * 8 / described.bits * described.bits;
            const Datum sum = stored_datum(described.format, {Space::L1, 0, datums.address}, first_bit, described.bits);
            return Derivation{Kind::Add, sum, {stored_datum(described.format, base, first_bit, described.bits)}, sum};
        });
    return step;
}

OpenStep write_compressed(const TensixState& state, const PackJob& job, Cycle now) {
    OpenStep step = step_of(state, job, now);
    for (const PackedSection& section : job.compressed) {
        step->write(step->l1(section.address, section.bytes.size()));
    }
    step->begin([](Sampler&) {},
                [](Cell cell) {
                    return Derivation{.kind = Kind::Function,
                                      .result = {{cell}},
                                      .note = "a compressed tile is not followed further"};
                });
    return step;
}

}  // namespace tilesim::pack_flow
