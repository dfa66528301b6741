#include "models/formats/decode.h"
#include "models/formats/layout.h"
#include "models/math/instructions.h"
#include "models/math/math_flow.h"

namespace tilesim {
namespace {

enum class ZeroaccMode : uint8_t { OneRow, Face, Half, All };

constexpr bool has(unsigned bits, unsigned bit) { return (bits >> bit & 1) != 0; }

void set_physical_flags(const op::Zeroacc& op, unsigned first, unsigned rows, const MathContext& math) {
    const OpenStep step =
        math_flow::wanted(math) ? math_flow::set_flags(math, first, rows, rows < Dst::kRows / 2) : nullptr;
    math.set_flags(first, rows, op.revert != 0 && math.settings.traits.zeroacc_reverts);
}

bool clears_wide_rows(const op::Zeroacc& op, const MathContext& math) {
    if (!math.settings.traits.zeroacc_follows_dst_width) {
        return op.wide != 0;
    }
    const bool one_row = static_cast<ZeroaccMode>(op.mode % 4) == ZeroaccMode::OneRow;
    return math.narrow_is_high_half() || (one_row ? math.settings.wide_dst : op.wide != 0);
}

void set_flags(const op::Zeroacc& op, unsigned row, unsigned rows, const MathContext& math) {
    const DstLayout layout = math.settings.layout;
    set_physical_flags(op, clears_wide_rows(op, math) ? layout.wide_flag_row(row) : layout.narrow_row(row), rows, math);
}

void clear_row(const op::Zeroacc& op, const MathContext& math) {
    const DstLayout layout = math.settings.layout;
    const unsigned row = math.dst_row(op.where);
    const bool wide = clears_wide_rows(op, math);
    if (!wide && math.settings.wide_dst && layout.narrow_row(row) != layout.wide_flag_row(row)) {
        math.report(Rule::ZeroaccMissesRow);
    }
    set_flags(op, row, 1, math);
    constexpr unsigned kQuarter = Dst::kRows / 4;
    if (wide && math.settings.traits.zeroacc_follows_dst_width &&
        layout.wide_flag_row(row) / kQuarter != row / kQuarter) {
        if ((row & DstLayout::kLowHalfOffset) == 0) {  // or else no 32-bit row has that flag
            math.report(Rule::ZeroaccClearsSecondRow);
        }
        set_physical_flags(op, row, 1, math);
    }
}

// A relative face counts from the half of Dst that its number would reach as a row's.
std::optional<unsigned> first_row_of_face(const op::Zeroacc& op, const MathContext& math) {
    const unsigned rows = clears_wide_rows(op, math) ? Dst::kRows / 2 : Dst::kRows;
    if (!math.settings.traits.zeroacc_faces_are_relative) {
        const unsigned first = op.where % 256 * kFaceRows;
        return first < rows ? std::optional(first) : std::nullopt;
    }
    const bool upper_half = !math.settings.absolute_zeroacc && math.dst_row(op.where) >= rows / 2;
    return (op.where * kFaceRows + (upper_half ? rows / 2 : 0)) % rows;
}

void clear_face(const op::Zeroacc& op, const MathContext& math) {
    if (op.wide == 0 && math.settings.wide_dst && clears_wide_rows(op, math)) {
        math.report(Rule::ZeroaccWidenedByDebugBit);
    }
    if (const std::optional<unsigned> first = first_row_of_face(op, math)) {
        set_flags(op, *first, kFaceRows / 2, math);
        set_flags(op, *first + kFaceRows / 2, kFaceRows / 2, math);
    } else if (math_flow::wanted(math)) {
        math_flow::set_flags(math, 0, 0, true);  // so that a history shows the clear that missed
    }
}

void reset_banks(const MathContext& math) {
    const Cycle now = math.issue.cycle;
    math.report(Rule::SrcBankReset);
    for (SrcFile& src : math.state.src) {
        src.matrix_index = src.unpacker_index = src.write_skew = 0;
        for (unsigned bank = 0; bank < src.banks.size(); ++bank) {
            src.set_tag(bank, DataFormat::Float32, now, math.issue);
            src.give(bank, BankOwner::Unpacker, now + 1, now, math.issue);
        }
    }
}

}  // namespace

unsigned half_cleared_by(const op::Zeroacc& op, const MathContext& math) {
    switch (static_cast<ZeroaccMode>(op.mode % 4)) {
        case ZeroaccMode::OneRow: return DstHalves::half_of(math.dst_row(op.where), clears_wide_rows(op, math));
        case ZeroaccMode::Face:
            return DstHalves::half_of(first_row_of_face(op, math).value_or(0), clears_wide_rows(op, math));
        case ZeroaccMode::Half: return op.where % 2;
        default: return 0;
    }
}

void execute(const op::Zeroacc& op, const MathContext& math) {
    if (op.mode > 3 || (op.revert != 0 && !math.settings.traits.zeroacc_reverts)) {
        math.report(Rule::UndefinedZeroaccMode);
    }
    switch (static_cast<ZeroaccMode>(op.mode % 4)) {
        case ZeroaccMode::OneRow:
            clear_row(op, math);
            math.advance(op.addr_mod);
            break;
        case ZeroaccMode::Face:
            clear_face(op, math);
            math.advance(op.addr_mod);
            break;
        case ZeroaccMode::Half: set_physical_flags(op, op.where % 2 * Dst::kRows / 2, Dst::kRows / 2, math); break;
        case ZeroaccMode::All: set_physical_flags(op, 0, Dst::kRows, math); break;
    }
}

void execute(const op::Zerosrc& op, const MathContext& math) {
    for (SrcFile& src : math.state.src) {
        if (!has(op.sources, static_cast<unsigned>(src.which))) {
            continue;
        }
        const bool sets_all_bits = op.negative_infinity != 0 && src.which == Src::A;
        const unsigned chosen = op.matrix_bank != 0 ? src.matrix_index : src.unpacker_index;
        for (unsigned bank = 0; bank < src.banks.size(); ++bank) {
            if (op.both_banks != 0 || bank == chosen) {
                const OpenStep step = math_flow::wanted(math) ? math_flow::fill(math, src.which, bank) : nullptr;
                fill_rows(src.banks[bank].rows, sets_all_bits ? 0xffff : 0, sets_all_bits ? kTf32LowBits : 0);
                src.wrote(bank, 0, SrcBank::kRows, math.issue.cycle, math.issue);
            }
        }
    }
}

void execute(const op::Cleardvalid& op, const MathContext& math) {
    const bool reset = has(op.mode, 0);
    const bool keep_reading = has(op.mode, 1);
    if (reset) {
        reset_banks(math);
    } else {
        math.pass_banks(op.release, keep_reading ? 0 : op.release);
    }
}

void execute(const op::Setrwc& op, const MathContext& math) {
    RowCounters& counters = math.counters();
    const auto set = [&](Counter& counter, unsigned bit, unsigned value) {
        if (has(op.select, bit)) {
            counter.set(value + (has(op.carry, bit) ? counter.checkpoint : 0));
        }
    };
    set(counters.src_a, 0, op.src_a);
    set(counters.src_b, 1, op.src_b);
    if (has(op.carry, 3)) {
        counters.dst.set(counters.dst.value + op.dst);
    } else {
        set(counters.dst, 2, op.dst);
    }
    if (has(op.select, 3)) {
        counters.fidelity_phase = 0;
    }
    if (has(op.select, 4)) {
        counters.stack.set((op.dst & 3) << 8 | op.src_b << 4 | op.src_a);
    }
    math.flip(op.release);
}

void execute(const op::Incrwc& op, const MathContext& math) {
    RowCounters& counters = math.counters();
    CounterStep::of(op.src_a, false, has(op.carry, 0)).apply(counters.src_a);
    CounterStep::of(op.src_b, false, has(op.carry, 1)).apply(counters.src_b);
    CounterStep::of(op.dst, false, has(op.carry, 2)).apply(counters.dst);
}

}  // namespace tilesim
