#include "models/unpacker/unpack_flow.h"

#include <set>
#include <utility>

#include "models/state/dst_place.h"
#include "models/unpacker/datum_walk.h"

namespace tilesim::unpack_flow {
namespace {

using namespace cfg;

OpenStep step_of(const TensixState& state, const UnpackJob& job, Cycle now) {
    return std::make_unique<FlowStep>(state, interest::kUnpackFlow, now, job.issue,
                                      job.src == Src::A ? Engine::Unpacker0 : Engine::Unpacker1);
}

// Part of the tile descriptor.
ConfigField described(unsigned unpacker, uint8_t word, uint8_t shift, uint8_t width) {
    return THCON_SEC_REG0_TileDescriptor[unpacker].part({word, shift, width});
}

DataFormat sample_formats(Sampler& sampler, unsigned unpacker, std::optional<unsigned> context) {
    if (context && sampler.add(Role::Format, THCON_SEC_REG2_Ovrd_data_format[unpacker]) != 0) {
        sampler.add(Role::Format, THCON_SEC_REG7_Unpack_out_data_format_cntx[unpacker][*context]);
        return static_cast<DataFormat>(
            sampler.add(Role::Format, THCON_SEC_REG7_Unpack_data_format_cntx[unpacker][*context]));
    }
    sampler.add(Role::Format, THCON_SEC_REG2_Out_data_format[unpacker]);
    return static_cast<DataFormat>(sampler.add(Role::Format, described(unpacker, 0, 0, 4),
                                               unpacker == 0 ? "THCON_SEC0_REG0_TileDescriptor.in_data_format"
                                                             : "THCON_SEC1_REG0_TileDescriptor.in_data_format"));
}

void sample_addresses(Sampler& sampler, unsigned unpacker, std::optional<unsigned> context) {
    const unsigned index = context.value_or(0);
    sampler.add(Role::Address, THCON_SEC_REG3_Base_address[unpacker].further(index), "Base_address of the context");
    sampler.add(Role::Address, THCON_SEC_REG7_Offset_address[unpacker].further(index % 4),
                "Offset_address of the context");
    if (context && unpacker == 0) {
        sampler.add(Role::Address, THCON_SEC_REG5_Tile_x_dim_cntx[0][index % 4]);
        sampler.add(Role::Address, THCON_SEC_REG5_Dest_cntx_address[0][index % 4]);
    } else {
        sampler.add(Role::Address, described(unpacker, 0, 16, 16), "TileDescriptor.x_dim");
    }
    sampler.add(Role::Address, described(unpacker, 1, 0, 8), "TileDescriptor.y_dim");
    sampler.add(Role::Address, described(unpacker, 1, 16, 8), "TileDescriptor.z_dim");
    sampler.add(Role::Address, UNP_ADDR_CTRL_XY_REG_1_Ystride[unpacker]);
    sampler.add(Role::Address, UNP_ADDR_CTRL_ZW_REG_1_Zstride[unpacker]);
    if (sampler.add(Role::Address, THCON_SEC_REG2_Tileize_mode[unpacker]) != 0) {
        for (unsigned set = 0; set < 3; ++set) {
            sampler.add(Role::Address, THCON_SEC_REG2_Shift_amount_cntx[unpacker][set]);
        }
    }
    if (unpacker == 0) {
        sampler.add(Role::Address, THCON_SEC_REG2_Haloize_mode[0]);
        sampler.add(Role::Address,
                    context ? THCON_SEC_REG2_Unpack_if_sel_cntx[0][index] : THCON_SEC_REG2_Unpack_If_Sel[0]);
    }
}

// Where a job's rows lie.
struct Target {
    Target(const TensixState& state, const UnpackJob& job)
        : to_dst(job.action == UnpackJob::Action::ToDst),
          wide(to_dst && address_unit_of(job.out_format) == sizeof(float)),
          wide_view(wide || (state.debug_features & TensixState::kNarrowDstIsHighHalf) != 0),
          bank(state.src[static_cast<unsigned>(job.src)].written_index()) {}

    void write_row(FlowStep& step, const UnpackJob& job, unsigned row) const {
        if (!to_dst) {
            return step.write(step.src(job.src, bank, row % SrcBank::kRows, 1));
        }
        const DstPlace place = place_of(row, job.dst_layout, wide_view);
        step.write(step.dst(place.high, 1));
        step.write(step.dst(place.high + (wide ? DstLayout::kLowHalfOffset : 0), wide ? 1 : 0));
        step.write(step.flags(place.flag, 1));
    }

    bool to_dst;
    bool wide;
    bool wide_view;
    unsigned bank;
};

// The number, within the job, of the datum that lands in a cell.
std::optional<unsigned> datum_in(Cell cell, const UnpackJob& job, const Target& target) {
    for (unsigned row = job.rows(); row-- > 0;) {
        unsigned to = (job.first_row + row) % SrcBank::kRows;
        unsigned column = column_of(cell);
        if (target.to_dst) {
            to = place_of(job.first_row + row, job.dst_layout, target.wide_view).high;
            to += target.wide && to != row_of(cell) ? DstLayout::kLowHalfOffset : 0;
        } else if (job.transpose) {
            if (to % kFaceRows != column) {
                continue;
            }
            column = row_of(cell) % kFaceRows;
            to += column - to % kFaceRows;
        }
        if (to == row_of(cell) && row * kColumns + column < job.datums) {
            return row * kColumns + column;
        }
    }
    return std::nullopt;
}

Derivation derive_datum(Cell cell, const UnpackJob& job, const Target& target, const WalkedDatum& from) {
    const Datum result = target.to_dst
                             ? dst_datum(job.out_format, place_of(from.row, job.dst_layout, target.wide_view).high,
                                         column_of(cell), target.wide)
                             : register_datum(job.out_format, {cell});
    if (job.writes_zeros() || !from.first_bit) {
        return constant_in(result, "it writes zeros");
    }
    Datum stored = stored_datum(job.in_format, {}, *from.first_bit, job.datum_bits);
    if (job.reads_exponents) {
        stored.cells.push_back({Space::L1, 0, from.exponent_address});
    }
    return {.kind = Derivation::Kind::Move,
            .result = result,
            .operands = {stored},
            .note = job.transpose ? "transposed" : ""};
}

Derivation derive_from_rows(Cell cell, const UnpackJob& job, const Target& target) {
    if (cell.space == Space::DstFlags) {
        return constant_in({{cell}});
    }
    const std::optional<unsigned> number = datum_in(cell, job, target);
    if (!number) {
        return {};
    }
    const unsigned row = *number / kColumns;
    const unsigned column = *number % kColumns;
    const uint64_t first_bit = (job.datums_address + job.offset_of(row)) * 8 + uint64_t{column} * job.datum_bits;
    return derive_datum(cell, job, target, {job.first_row + row, column, first_bit, job.exponents_address + row});
}

// It also applies a transpose to the datums' places.
void describe_walk(FlowStep& step, const UnpackJob& job, const Target& target, std::vector<WalkedDatum>& walked) {
    std::set<unsigned> rows;
    std::set<uint64_t> bytes;
    for (WalkedDatum& datum : walked) {
        if (job.transpose && !target.to_dst) {
            datum.row += std::exchange(datum.column, datum.row % kFaceRows) - datum.row % kFaceRows;
        }
        rows.insert(datum.row);
        for (unsigned bit = 0; datum.first_bit && bit < job.datum_bits; bit += 8) {
            bytes.insert((*datum.first_bit + bit) / 8);
        }
        if (datum.first_bit && job.reads_exponents) {
            bytes.insert(datum.exponent_address);
        }
    }
    for (const uint64_t address : bytes) {
        step.read(step.l1(address, 1, job.in_format));
    }
    for (const unsigned row : rows) {
        target.write_row(step, job, row);
    }
}

Derivation derive_from_walk(Cell cell, const UnpackJob& job, const Target& target,
                            const std::vector<WalkedDatum>& walked) {
    if (cell.space == Space::DstFlags) {
        return constant_in({{cell}});
    }
    for (auto datum = walked.rbegin(); datum != walked.rend(); ++datum) {
        const unsigned row = target.to_dst ? place_of(datum->row, job.dst_layout, target.wide_view).high : datum->row;
        if (datum->column == column_of(cell) &&
            (row == row_of(cell) || (target.wide && row + DstLayout::kLowHalfOffset == row_of(cell)))) {
            return derive_datum(cell, job, target, *datum);
        }
    }
    return {};
}

}  // namespace

DataFormat sample(const TensixState& state, const UnpackJob& job, std::optional<unsigned> context,
                  unsigned counters_of) {
    const auto unpacker = static_cast<unsigned>(job.src);
    const auto all = [&](Sampler& sampler) {
        sample_formats(sampler, unpacker, context);
        sample_addresses(sampler, unpacker, context);
        const AddressCounters& named = state.adc[counters_of][unpacker];
        const AddressCounters& own = state.adc[job.issue.thread][unpacker];
        sampler.add_counter(Role::Address, "first X", named[0].x.value);
        sampler.add_counter(Role::Address, "last X", named[1].x.value);
        sampler.add_counter(Role::Address, "Y counter", named[0].y.value);
        sampler.add_counter(Role::Address, "Z counter", own[0].z.value);
        sampler.add_counter(Role::Address, "W counter", own[0].w.value);
    };
    step_of(state, job, job.issue.cycle)->begin(all, nullptr);
    Sampler formats(state, job.issue.thread);
    return sample_formats(formats, unpacker, context);
}

OpenStep move(const TensixState& state, const UnpackJob& job, Cycle now) {
    OpenStep step = step_of(state, job, now);
    const Target target(state, job);
    const auto sample = [&](Sampler& sampler) {
        if (target.to_dst && !target.wide) {  // the layout was sampled at the issue
            sampler.add_dst_view(false);
            std::erase_if(sampler.settings, [](const Setting& setting) { return setting.role == Role::Address; });
        }
    };
    if (job.walks) {
        std::vector<WalkedDatum> walked = survey_walk(job, state);
        describe_walk(*step, job, target, walked);
        step->begin(sample, [job, target, walked = std::move(walked)](Cell cell) {
            return derive_from_walk(cell, job, target, walked);
        });
        return step;
    }
    for (unsigned row = 0; row < job.rows(); ++row) {
        if (!job.writes_zeros()) {
            const unsigned datums = std::min(kColumns, job.datums - row * kColumns);
            step->read(
                step->l1(job.datums_address + job.offset_of(row), (datums * job.datum_bits + 7) / 8, job.in_format));
        }
        if (!job.transpose || target.to_dst) {
            target.write_row(*step, job, job.first_row + row);
        } else if (const unsigned to = (job.first_row + row) % SrcBank::kRows; row == 0 || to % kFaceRows == 0) {
            step->write(step->src(job.src, target.bank, to - to % kFaceRows, kFaceRows));
        }
    }
    step->read(step->l1(job.exponents_address, job.reads_exponents ? job.rows() : 0, job.in_format));
    step->begin_lazily(sample,
                       [&] { return [job, target](Cell cell) { return derive_from_rows(cell, job, target); }; });
    return step;
}

OpenStep clear(const TensixState& state, const UnpackJob& job, unsigned bank, Cycle now) {
    OpenStep step = step_of(state, job, now);
    step->write(step->src(job.src, bank, 0, SrcBank::kRows));
    step->begin([](Sampler&) {}, [](Cell cell) { return constant_in({{cell}}, "it clears the bank"); });
    return step;
}

}  // namespace tilesim::unpack_flow
