#include <utility>

#include "models/events/unmodelled.h"
#include "models/math/datapath.h"
#include "models/math/instructions.h"
#include "models/math/math_flow.h"

namespace tilesim {
namespace {

using datapath::Broadcast;
using datapath::Target;

// Most moves take one row, or `many` in mode 2.
unsigned rows_of(unsigned mode, unsigned many, const MathContext& math) {
    if ((mode & 1) != 0) [[unlikely]] {
        unmodelled(math.issue, "an undocumented mode");
    }
    return mode == 0 ? 1 : many;
}

// The vector unit's configuration can keep moves off some columns.
void keep_blocked_columns(const Row& before, Row& after, const MathContext& math) {
    for (unsigned column = 0; column < kColumns; ++column) {
        after[column] = (math.state.blocked_move_columns >> column & 1) != 0 ? before[column] : after[column];
    }
}

void write_src_row(WideRow& to, const WideRow& datums, const MathContext& math) {
    if (math.state.blocked_move_columns == 0) [[likely]] {
        to = datums;
        return;
    }
    const WideRow before = std::exchange(to, datums);
    keep_blocked_columns(before.high, to.high, math);
    keep_blocked_columns(before.low, to.low, math);
}

[[gnu::noinline]] void move_to_open_columns(const WideRow* from, const DstSpan& to, Target target, Broadcast broadcast,
                                            DstPart part, const MathContext& math) {
    std::array<WideRow, DstSpan::kMaxRows> before;
    for (unsigned i = 0; i < to.rows; ++i) {
        before[i] = {to.high(i), part == DstPart::Narrow ? Row{} : to.low(i)};
    }
    datapath::move_to_dst(from, to, target, broadcast, math.settings.flush_denormals);
    for (unsigned i = 0; i < to.rows; ++i) {
        keep_blocked_columns(before[i].high, to.high(i), math);
        if (part != DstPart::Narrow) {
            keep_blocked_columns(before[i].low, to.low(i), math);
        }
    }
}

std::string_view why_tf32(Src src, const MathContext& math) {
    if (math.settings.fp32 && math.settings.traits.fp32_widens_moves && src == Src::B) {
        return "Fp32_enabled is set, which forces the Tf32 style";
    }
    if (math.settings.src_format) {
        return "the style is Tf32 because that is the configured SrcA format";
    }
    return src == Src::A ? "the style is Tf32 because the SrcA bank was unpacked as Tf32; clearing Fp32_enabled does "
                           "not undo that"
                         : "the style is Tf32 because the SrcB bank, which holds a reduce's scaler, was unpacked as "
                           "Tf32; clearing "
                           "Fp32_enabled does not undo that";
}

// A move sets the flags of Dst's configured width, whichever width it wrote.
void validate(const DstSpan& written, unsigned row, const MathContext& math) {
    const DstSpan flagged = math.dst_span(row, written.rows, math.settings.wide_dst);
    if (flagged.first_flag == written.first_flag) [[likely]] {
        written.set_valid(true);
        return;
    }
    if (!flagged.all_valid() || !written.all_valid()) {
        math.report(Rule::MoveValidatesWrongRow);
    }
    math.set_flags(flagged.first_flag, flagged.rows, true);
}

template <typename Op>
void move_to_dst(const Op& op, Src src, Style style, unsigned rows, Broadcast broadcast, const MathContext& math) {
    // Where Fp32_enabled widens moves, it spares SrcA's to a low half, which the vendor's 32-bit transposes rely on.
    const bool widens = math.settings.traits.fp32_widens_moves;
    const bool tf32 = style == Style::Tf32 || (math.settings.fp32 && widens && (op.low_half == 0 || src == Src::B));
    const bool fp16 = style == Style::Fp16 && (widens || !math.settings.wide_dst);
    Target target = fp16 ? Target::Fp16High : Target::High;
    DstPart part = DstPart::Narrow;
    if (tf32) {
        target = op.low_half != 0 ? Target::BothHalves : Target::HighWithLowBits;
        part = DstPart::Wide;
        if (op.low_half != 0) {
            math.report(Rule::LowHalfWriteClobbersHighHalf, why_tf32(src, math));
        }
    } else if (op.low_half != 0) {
        target = fp16 ? Target::Fp16Low : Target::Low;
        part = DstPart::LowHalf;
    }
    const unsigned row = math.dst_row(op.dst_row);
    const DstSpan to = math.dst_span(row, rows, part != DstPart::Narrow);
    const WideRow* from = &math.bank(src).rows[math.src_row(src, op.src_row, broadcast.row() ? 1 : rows)];
    const OpenStep step =
        math_flow::wanted(math)
            ? math_flow::move_to_dst(math, src, from, to, math.dst_span(row, rows, math.settings.wide_dst), target,
                                     broadcast)
            : nullptr;
    if (part == DstPart::Wide || fp16 ||
        math.settings.dropped[static_cast<unsigned>(src)].high != 0) {  // or it cannot show
        from = math.as_read(src, from, broadcast.row() ? 1 : rows);
    }
    if (math.state.blocked_move_columns == 0) [[likely]] {
        datapath::move_to_dst(from, to, target, broadcast, math.settings.flush_denormals);
    } else {
        move_to_open_columns(from, to, target, broadcast, part, math);
    }
    validate(to, row, math);
    math.wrote_dst(to, part);
    math.advance(op.addr_mod);
}

template <typename Op>
void move_b_to_dst(const Op& op, Style style, const MathContext& math) {
    const Broadcast broadcast{op.mode};
    const unsigned rows = (op.mode & 4) != 0 ? 4 : 1;
    move_to_dst(op, Src::B, style, broadcast.row() ? 8 : rows, broadcast, math);
}

// For a move that does not wait for its bank.
Style style_of_any_bank(Src src, const MathContext& math) {
    if (math.settings.src_format || math.file(src).usable_from(BankOwner::Matrix) <= math.issue.cycle) {
        return math.style(math.bank(src).tag);
    }
    math.report(Rule::MoveIntoUnownedBank);
    return math.style(math.settings.unowned_bank_format);
}

WideRow cells_to_src_row(const Row& cells, Style style) {
    WideRow row{cells, {}};
    if (style == Style::Fp16) {
        for (unsigned column = 0; column < kColumns; ++column) {
            row.high[column] = cells[column] & 0xff1f;
            row.low[column] = cells[column] << 8 & kTf32LowBits;
        }
    }
    return row;
}

WideRow to_src_row(const Row& high, const Row& low, Style style, bool low_half) {
    if (style != Style::Tf32) {
        return cells_to_src_row(low_half ? low : high, style);
    }
    WideRow row;
    for (unsigned column = 0; column < kColumns; ++column) {
        const uint16_t bits = low[column];
        // The low-half form takes the 13 bits that Tf32 drops: as an exponent, and the end of a mantissa.
        row.high[column] = low_half ? (bits & 0xff) | (bits >> 3 & 0x300) : high[column];
        row.low[column] = (low_half ? bits << 5 : bits) & kTf32LowBits;
    }
    return row;
}

template <typename Op>
void move_from_dst(const Op& op, Src src, const MathContext& math) {
    const unsigned rows = rows_of(op.mode, 4, math);
    const Style style = style_of_any_bank(src, math);
    const DstSpan from = math.dst_span(math.dst_row(op.dst_row), rows, math.settings.wide_dst);
    bool reads_low = op.low_half != 0 || style == Style::Tf32;
    if (reads_low && !math.settings.wide_dst) {
        reads_low = math.narrow_is_high_half();
        math.report(reads_low ? Rule::WideReadThroughDebugBit : Rule::WideReadOfNarrowDst);
    }
    if (reads_low) {
        math.check_low_halves(from);
    } else if (style == Style::Fp16 && math.settings.fp32) [[unlikely]] {
        math.report(Rule::Fp16ReadOfFp32Dst);
    }
    const unsigned first = math.src_row(src, op.src_row, rows);
    const OpenStep step = math_flow::wanted(math)
                              ? math_flow::move_from_dst(math, from, src, first, reads_low, op.low_half != 0)
                              : nullptr;
    for (unsigned i = 0; i < rows; ++i) {
        WideRow datums;
        if (from.readable(i)) {
            datums = reads_low ? to_src_row(from.high(i), from.low(i), style, op.low_half != 0)
                               : cells_to_src_row(from.high(i), style);
        }
        write_src_row(math.bank(src).rows[first + i], datums, math);
    }
    math.wrote_src(src, first, rows);
    math.advance(op.addr_mod);
}

}  // namespace

[[gnu::flatten]] void execute(const op::Mova2d& op, const MathContext& math) {
    const unsigned rows = rows_of(op.mode, 8, math);
    const Style style = math.style(math.bank(Src::A).tag);
    // A constant count of rows shortens a tile copy.
    rows == 8 ? move_to_dst(op, Src::A, style, 8, {}, math) : move_to_dst(op, Src::A, style, rows, {}, math);
}

[[gnu::flatten]] void execute(const op::Movb2d& op, const MathContext& math) {
    move_b_to_dst(op, math.style(math.bank(Src::B).tag), math);
}

void execute(const op::Movdbga2d& op, const MathContext& math) {
    move_to_dst(op, Src::A, style_of_any_bank(Src::A, math), rows_of(op.mode, 8, math), {}, math);
}

void execute(const op::Movdbgb2d& op, const MathContext& math) {
    move_b_to_dst(op, style_of_any_bank(Src::B, math), math);
}

[[gnu::flatten]] void execute(const op::Movd2a& op, const MathContext& math) { move_from_dst(op, Src::A, math); }

[[gnu::flatten]] void execute(const op::Movd2b& op, const MathContext& math) { move_from_dst(op, Src::B, math); }

[[gnu::flatten]] void execute(const op::Movb2a& op, const MathContext& math) {
    const unsigned rows = rows_of(op.mode, 4, math);
    const unsigned first = math.src_row(Src::A, op.src_a_row, math.settings.traits.aligns_moves_to_src_a ? rows : 1);
    if (first % rows != 0) [[unlikely]] {
        math.report(Rule::UnalignedMoveToSrcA);
    }
    const unsigned from = math.src_row(Src::B, op.src_b_row, rows);
    const OpenStep step =
        math_flow::wanted(math)
            ? math_flow::shuffle(math, {Src::B, from, Src::A, first, rows, math_flow::Shuffle::Kind::Copy})
            : nullptr;
    std::array<WideRow, 4> moved;
    datapath::move_to_src(math.as_read(Src::B, &math.bank(Src::B).rows[from], rows), moved.data(), rows,
                          math.settings.flush_denormals);
    for (unsigned i = 0; i < rows; ++i) {
        write_src_row(math.bank(Src::A).rows[(first + i) % SrcBank::kRows], moved[i], math);
        math.wrote_src(Src::A, (first + i) % SrcBank::kRows, 1);
    }
    math.advance(op.addr_mod);
}

}  // namespace tilesim
