#include "models/math/math_flow.h"

#include "models/formats/layout.h"

namespace tilesim::math_flow {
namespace {

using datapath::Broadcast;
using datapath::Target;
using Kind = Derivation::Kind;

OpenStep step_of(const MathContext& math) {
    return std::make_unique<FlowStep>(math.state, interest::kMatrixFlow, math.issue.cycle, math.issue, Engine::Matrix);
}

// Rows of the matrix unit's bank.
struct SrcRows {
    SrcRows(const MathContext& math, Src file, unsigned row)
        : src(file), bank(math.file(file).matrix_index), first(row) {}

    Region region(const FlowStep& step, unsigned rows) const { return step.src(src, bank, first, rows); }
    Cell cell(unsigned row, unsigned column, Broadcast broadcast = {}) const {
        return cell_at(space_of(src), bank, (first + (broadcast.row() ? 0 : row)) % SrcBank::kRows,
                       broadcast.column() ? 0 : column);
    }

    Src src;
    unsigned bank;
    unsigned first;
};

// Null for rows that are no bank's, which the legacy instructions use.
std::optional<SrcRows> rows_at(const MathContext& math, Src src, const WideRow* first) {
    const auto& rows = math.bank(src).rows;
    const bool inside = !std::less()(first, &rows.front()) && !std::less()(&rows.back(), first);
    return inside ? std::optional(SrcRows(math, src, first - rows.data())) : std::nullopt;
}

// A DstSpan that may outlive the model.
struct DstRows {
    explicit DstRows(const DstSpan& span) : rows(span.rows), first_flag(span.first_flag), flagged(!span.ignores_flags) {
        for (unsigned i = 0; i < rows; ++i) {
            high[i] = span.physical_row(i);
        }
    }

    void for_each_region(const FlowStep& step, bool highs, bool lows, const auto& take) const {
        const unsigned run = rows <= 4 || high[4] == high[0] + 4 ? rows : 4;
        for (unsigned i = 0; i < rows; i += run) {
            take(step.dst(high[i], highs ? run : 0));
            take(step.dst(high[i] + (lows ? DstLayout::kLowHalfOffset : 0), lows ? run : 0));
        }
    }
    void read_in(FlowStep& step, bool highs, bool lows) const {
        for_each_region(step, highs, lows, [&](const Region& region) { step.read(region); });
        step.read(step.flags(first_flag, flagged ? rows : 0));
    }
    void write_in(FlowStep& step, bool highs, bool lows) const {
        for_each_region(step, highs, lows, [&](const Region& region) { step.write(region); });
    }
    unsigned index_of(Cell cell) const {
        const auto is_row = [&](unsigned row) {
            return row == row_of(cell) || row + DstLayout::kLowHalfOffset == row_of(cell);
        };
        return std::find_if(high.begin(), high.begin() + rows, is_row) - high.begin();
    }
    std::vector<Cell> flags_of(unsigned i) const {
        return flagged ? std::vector{flag_cell(first_flag + i)} : std::vector<Cell>{};
    }

    std::array<uint16_t, DstSpan::kMaxRows> high{};
    unsigned rows;
    unsigned first_flag;
    bool flagged;
};

DataFormat format_in_use(const MathContext& math, Src src) {
    return math.settings.src_format.value_or(math.bank(src).tag);
}

void sample_format(Sampler& sampler, Src src) {
    using namespace cfg;
    const bool is_a = src == Src::A;
    if (sampler.add(Role::Format, is_a ? ALU_FORMAT_SPEC_REG_SrcA_override : ALU_FORMAT_SPEC_REG_SrcB_override) != 0) {
        sampler.add(Role::Format, is_a ? ALU_FORMAT_SPEC_REG_SrcA_val : ALU_FORMAT_SPEC_REG_SrcB_val);
    } else {
        sampler.add(Role::Format, is_a ? ALU_FORMAT_SPEC_REG0_SrcA : ALU_FORMAT_SPEC_REG1_SrcB);
    }
}

// The format that decides which bits of a source are read.
void sample_truncation(Sampler& sampler, const MathContext& math, Src src) {
    if (math.settings.traits.truncates_sources) {
        sample_format(sampler, src);
    }
}

void sample_style(Sampler& sampler, const MathContext& math, Src tagged) {
    if (sampler.add(Role::Format, cfg::FP16A_FORCE_Enable) != 0) {
        return;
    }
    sampler.add(Role::Format, cfg::DISABLE_IMPLIED_SRCA_FMT_Base);
    if (!math.settings.src_format) {
        return sampler.add_tag(tagged, math.file(tagged).matrix_index);
    }
    sample_format(sampler, Src::A);
}

void sample_dst_address(Sampler& sampler, const MathContext& math) {
    sampler.add(Role::Address, cfg::DEST_TARGET_REG_CFG_MATH_Offset);
    sampler.add(Role::Address, cfg::DEST_REGW_BASE_Base);
    sampler.add_counter(Role::Address, "Dst counter", math.counters().dst.value);
}

void sample_dst(Sampler& sampler, const MathContext& math, bool wide) {
    sampler.add(Role::Width, cfg::ALU_ACC_CTRL_Fp32_enabled);
    sampler.add(Role::Width, cfg::ALU_ACC_CTRL_INT8_math_enabled);
    sampler.add_dst_view(wide);
    sample_dst_address(sampler, math);
}

void sample_src_counter(Sampler& sampler, const MathContext& math, Src src) {
    sampler.add_counter(Role::Address, src == Src::A ? "SrcA counter" : "SrcB counter", math.src_row(src, 0, 1));
}

bool is_blocked(uint16_t blocked, Cell cell) { return (blocked >> column_of(cell) & 1) != 0; }

}  // namespace

OpenStep arithmetic(const MathContext& math, const datapath::Operands& operands, Arithmetic kind, Broadcast broadcast,
                    bool accumulates) {
    OpenStep step = step_of(math);
    const bool pools = kind == Arithmetic::Maxima || kind == Arithmetic::IndexedMaxima;
    const bool by_element = kind != Arithmetic::Matrices && !pools;
    const std::optional<SrcRows> a = rows_at(math, Src::A, operands.a);
    const SrcRows b(math, Src::B, operands.b - math.bank(Src::B).rows.data());
    const DstRows dst(operands.dst);
    const bool wide = operands.wide;
    const bool indexes = wide && kind == Arithmetic::IndexedMaxima;  // in the low halves
    if (a) {
        step->read(a->region(*step, by_element ? dst.rows : kFaceRows));
        step->read(b.region(*step, broadcast.row() || pools ? 1 : dst.rows));
    }
    if (accumulates) {
        DstRows old = dst;
        old.rows = pools && !indexes ? 1 : dst.rows;
        old.read_in(*step, true, wide);
    }
    dst.write_in(*step, true, wide);
    step->write(step->flags(dst.first_flag, dst.rows));

    using enum DataFormat;
    const DataFormat in = operands.style == Style::Integer ? Int8 : operands.style == Style::Fp16 ? Float16 : Tf32;
    const DataFormat out = !wide || indexes ? in : in == Int8 ? Int32 : Float32;
    const auto sample = [&](Sampler& sampler) {
        sample_style(sampler, math, Src::A);
        if (!pools) {
            sample_truncation(sampler, math, Src::B);
        }
        sample_dst(sampler, math, wide);
        sample_src_counter(sampler, math, Src::A);
        sample_src_counter(sampler, math, Src::B);
        sampler.add(Role::Flush, cfg::ALU_ACC_CTRL_Zero_Flag_disabled_src);
        sampler.add(Role::Accumulation, cfg::ALU_ACC_CTRL_Zero_Flag_disabled_dst);
        sampler.add(Role::Fidelity, cfg::FIDELITY_BASE_Phase);
        sampler.add_counter(Role::Fidelity, "fidelity phase", operands.phase);
    };
    step->begin(sample, [=](Cell cell) {
        if (cell.space == Space::DstFlags) {
            return constant_in({{cell}});
        }
        const unsigned row = dst.index_of(cell);
        const unsigned column = column_of(cell);
        Derivation made{.result = dst_datum(out, dst.high[row], column, wide && !indexes)};
        if (indexes && row_of(cell) != dst.high[row]) {
            made = {.kind = Kind::Function, .result = {{cell}}, .operands = {{{cell}}}, .flags = dst.flags_of(row)};
            made.note = row == 0 ? "the index of the maximum, and a count of pools" : "a count of pools";
            for (unsigned k = 0; a && row == 0 && k < kFaceRows / 2; ++k) {
                made.operands.push_back(register_datum(in, {a->cell(k, column)}));
            }
            return made;
        }
        if (pools && row != 0) {
            return constant_in(made.result, "a pool leaves its maxima in the first of its rows, and zeros below");
        }
        made.kind = pools                          ? Kind::Maximum
                    : kind == Arithmetic::Add      ? Kind::Add
                    : kind == Arithmetic::Subtract ? Kind::Subtract
                                                   : Kind::Products;
        // A pool scales each row by the exponent of a datum of SrcB, so it takes pairs too.
        for (unsigned k = 0; a && k < (by_element ? 1 : kFaceRows); ++k) {
            made.operands.push_back(register_datum(in, {a->cell(by_element ? row : k, column)}));
            made.operands.push_back(register_datum(in, {b.cell(row, by_element ? column : k, broadcast)}));
        }
        if (accumulates) {
            made.accumulator = made.result;
            made.flags = dst.flags_of(row);
        }
        return made;
    });
    return step;
}

OpenStep move_to_dst(const MathContext& math, Src src, const WideRow* from, const DstSpan& to, const DstSpan& flagged,
                     Target target, Broadcast broadcast) {
    OpenStep step = step_of(math);
    const SrcRows source(math, src, from - math.bank(src).rows.data());
    const DstRows dst(to);
    const bool only_low = target == Target::Low || target == Target::Fp16Low;
    const bool wide = target != Target::High && target != Target::Fp16High;
    const bool in_wide_row = math.narrow_is_high_half();
    step->read(source.region(*step, broadcast.row() ? 1 : to.rows));
    dst.write_in(*step, !only_low, wide);
    step->write(step->flags(flagged.first_flag, flagged.rows));
    const auto sample = [&](Sampler& sampler) {
        sample_style(sampler, math, src);
        if (src == Src::B) {
            sample_truncation(sampler, math, src);
        }
        sample_dst(sampler, math, wide);
        sample_src_counter(sampler, math, src);
        sampler.add(Role::Flush, cfg::ALU_ACC_CTRL_Zero_Flag_disabled_src);
    };
    step->begin(sample, [=, format = format_in_use(math, src), blocked = math.state.blocked_move_columns](Cell cell) {
        if (cell.space == Space::DstFlags) {
            return constant_in({{cell}});
        }
        const unsigned row = dst.index_of(cell);
        const Cell read = source.cell(row, column_of(cell), broadcast);
        Derivation made{
            Kind::Move, dst_datum(format, dst.high[row], column_of(cell), wide), {register_datum(format, {read})}};
        if (is_blocked(blocked, cell)) {
            return Derivation{.result = made.result, .note = "BLOCK_DEST_MOV keeps moves off this column"};
        }
        if (only_low || target == Target::BothHalves) {
            made.operands[0].coding = Coding::Bits;
            made.note = only_low ? "low half" : "low half, which in the Tf32 style goes to both halves";
        } else if (!wide && in_wide_row) {
            made.note = "high half";
        }
        return made;
    });
    return step;
}

OpenStep move_from_dst(const MathContext& math, const DstSpan& from, Src src, unsigned first_row, bool reads_low,
                       bool low_half) {
    OpenStep step = step_of(math);
    const DstRows dst(from);
    const SrcRows to(math, src, first_row);
    const bool only_low = reads_low && low_half;
    const bool wide = math.settings.wide_dst;
    dst.read_in(*step, !only_low, reads_low);
    step->write(to.region(*step, from.rows));
    const auto sample = [&](Sampler& sampler) {
        sample_style(sampler, math, src);
        sample_dst(sampler, math, wide);
        sample_src_counter(sampler, math, src);
        sampler.add(Role::Accumulation, cfg::ALU_ACC_CTRL_Zero_Flag_disabled_dst);
    };
    step->begin(sample, [=, format = format_in_use(math, src), blocked = math.state.blocked_move_columns](Cell cell) {
        const unsigned row = row_of(cell) - first_row;
        Derivation made{
            Kind::Move, register_datum(format, {cell}), {dst_datum(format, dst.high[row], column_of(cell), reads_low)}};
        if (is_blocked(blocked, cell)) {
            return Derivation{.result = made.result, .note = "BLOCK_DEST_MOV keeps moves off this column"};
        }
        made.flags = dst.flags_of(row);
        if (only_low) {
            made.result.coding = Coding::Bits;
            made.operands[0] = {{made.operands[0].cells[1]}};
        }
        made.note = only_low ? "low half" : !reads_low && wide ? "high half alone" : "";
        return made;
    });
    return step;
}

OpenStep shuffle(const MathContext& math, Shuffle how) {
    using enum Shuffle::Kind;
    OpenStep step = step_of(math);
    const SrcRows from(math, how.from, how.from_row);
    const SrcRows to(math, how.to, how.to_row);
    const unsigned before_wrap = std::min(how.rows, SrcBank::kRows - how.to_row);
    step->read(from.region(*step, how.rows));
    step->write(to.region(*step, before_wrap));
    step->write(SrcRows(math, how.to, 0).region(*step, how.rows - before_wrap));
    const auto sample = [&](Sampler& sampler) {
        if (how.to == Src::A) {
            sample_truncation(sampler, math, how.from);
        }
        if (how.kind == Copy) {
            sampler.add(Role::Flush, cfg::ALU_ACC_CTRL_Zero_Flag_disabled_src);
            sample_src_counter(sampler, math, Src::A);
            sample_src_counter(sampler, math, Src::B);
        }
    };
    step->begin(sample, [=, blocked = math.state.blocked_move_columns](Cell cell) {
        const unsigned row = (row_of(cell) - how.to_row) % SrcBank::kRows;
        const unsigned column = column_of(cell);
        if (how.kind == Copy || how.kind == Transpose) {
            return how.kind == Transpose       ? copy_of(from.cell(column, row), cell)
                   : is_blocked(blocked, cell) ? Derivation{}
                                               : copy_of(from.cell(row, column), cell);
        }
        const unsigned source = how.kind == Right ? column - 1 : column + 1;
        return source >= kColumns && how.kind != RotateLeft ? constant_in({{cell}}, "a zero is shifted in")
                                                            : copy_of(from.cell(row, source % kColumns), cell);
    });
    return step;
}

OpenStep fill(const MathContext& math, Src src, unsigned bank) {
    OpenStep step = step_of(math);
    step->write(step->src(src, bank, 0, SrcBank::kRows));
    step->begin([](Sampler&) {}, [](Cell cell) { return constant_in({{cell}}, "it clears the bank"); });
    return step;
}

OpenStep set_flags(const MathContext& math, unsigned first_row, unsigned rows, bool addressed) {
    OpenStep step = step_of(math);
    step->write(step->flags(first_row, rows));
    const auto sample = [&](Sampler& sampler) {
        const MatrixTraits& traits = math.settings.traits;
        if (rows == 1 && traits.zeroacc_follows_dst_width) {
            return sample_dst(sampler, math, math.settings.wide_dst);
        }
        if (addressed && traits.zeroacc_follows_dst_width) {
            sampler.add_dst_view(false);
        }
        if (addressed && traits.zeroacc_faces_are_relative) {
            sample_dst_address(sampler, math);
            sampler.add(Role::Address, cfg::DEST_ACCESS_CFG_zeroacc_absolute_tile_mode);
        }
    };
    step->begin(sample, [](Cell cell) { return constant_in({{cell}}); });
    return step;
}

}  // namespace tilesim::math_flow
