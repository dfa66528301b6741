#include "models/events/unmodelled.h"
#include "models/formats/decode.h"
#include "models/math/datapath.h"
#include "models/math/instructions.h"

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

std::string_view why_tf32(Src src, const MathContext& math) {
    if (math.settings.fp32) {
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
void move_to_dst(const Op& op, Src src, unsigned rows, Broadcast broadcast, const MathContext& math) {
    const SrcBank& bank = math.bank(src);
    const bool tf32 = math.style(math.settings.fp32 ? DataFormat::Tf32 : bank.tag) == Style::Tf32 || math.settings.fp32;
    Target target = tf32 ? Target::HighWithLowBits : Target::High;
    DstPart part = tf32 ? DstPart::Wide : DstPart::Narrow;
    if (op.low_half != 0 && tf32) {
        math.report(Rule::LowHalfWriteClobbersHighHalf, why_tf32(src, math));
        target = Target::BothHalves;
    } else if (op.low_half != 0) {
        target = Target::Low;
        part = DstPart::LowHalf;
    }
    const unsigned row = math.dst_row(op.dst_row);
    const DstSpan to = math.dst_span(row, rows, part != DstPart::Narrow);
    const WideRow* from = &bank.rows[math.src_row(src, op.src_row, broadcast.row() ? 1 : rows)];
    datapath::move_to_dst(from, to, target, broadcast, math.settings.flush_denormals);
    validate(to, row, math);
    math.wrote_dst(to, part);
    math.advance(op.addr_mod);
}

Style style_for_writing(Src src, const MathContext& math) {
    if (math.settings.src_format || math.file(src).usable_from(BankOwner::Matrix) <= math.issue.cycle) {
        return math.style(math.bank(src).tag);
    }
    math.report(Rule::MoveIntoUnownedBank);
    return math.style(math.settings.unowned_bank_format);
}

WideRow to_src_row(const Row& high, const Row& low, Style style, bool low_half) {
    if (style == Style::Bf16) {
        return {low_half ? low : high, {}};
    }
    WideRow row;
    for (unsigned column = 0; column < kColumns; ++column) {
        const uint16_t bits = low[column];
        // The low-half form takes the 13 bits that Tf32 drops: as an exponent, and the end of a mantissa.
        row.high[column] = low_half ? (bits & 0xff) | (bits >> 3 & 0x300) : high[column];
        row.low[column] = (low_half ? bits << 5 : bits) & 0xe000;
    }
    return row;
}

template <typename Op>
void move_from_dst(const Op& op, Src src, const MathContext& math) {
    const unsigned rows = rows_of(op.mode, 4, math);
    const Style style = style_for_writing(src, math);
    const DstSpan from = math.dst_span(math.dst_row(op.dst_row), rows, math.settings.wide_dst);
    bool reads_low = op.low_half != 0 || style == Style::Tf32;
    if (reads_low && !math.settings.wide_dst) {
        reads_low = math.narrow_is_high_half();
        math.report(reads_low ? Rule::WideReadThroughDebugBit : Rule::WideReadOfNarrowDst);
    }
    if (reads_low) {
        math.check_low_halves(from);
    }
    const unsigned first = math.src_row(src, op.src_row, rows);
    for (unsigned i = 0; i < rows; ++i) {
        WideRow& to = math.bank(src).rows[first + i];
        if (!from.valid(i)) {
            to = {};
        } else if (reads_low) {
            to = to_src_row(from.high(i), from.low(i), style, op.low_half != 0);
        } else {
            to = {from.high(i), {}};
        }
    }
    math.wrote_src(src, first, rows);
    math.advance(op.addr_mod);
}

}  // namespace

[[gnu::flatten]] void execute(const op::Mova2d& op, const MathContext& math) {
    move_to_dst(op, Src::A, rows_of(op.mode, 8, math), {}, math);
}

[[gnu::flatten]] void execute(const op::Movb2d& op, const MathContext& math) {
    const Broadcast broadcast{op.mode};
    const unsigned rows = (op.mode & 4) != 0 ? 4 : 1;
    move_to_dst(op, Src::B, broadcast.row() ? 8 : rows, broadcast, math);
}

[[gnu::flatten]] void execute(const op::Movd2a& op, const MathContext& math) { move_from_dst(op, Src::A, math); }

[[gnu::flatten]] void execute(const op::Movd2b& op, const MathContext& math) { move_from_dst(op, Src::B, math); }

[[gnu::flatten]] void execute(const op::Movb2a& op, const MathContext& math) {
    const unsigned rows = rows_of(op.mode, 4, math);
    const unsigned first = math.src_row(Src::A, op.src_a_row, rows);
    datapath::move_to_src(&math.bank(Src::B).rows[math.src_row(Src::B, op.src_b_row, rows)],
                          &math.bank(Src::A).rows[first], rows, math.settings.flush_denormals);
    math.wrote_src(Src::A, first, rows);
    math.advance(op.addr_mod);
}

[[gnu::flatten]] void execute(const op::Trnspsrcb& /*op*/, const MathContext& math) {
    constexpr unsigned kFirstRow = 16;
    transpose_face(std::span(math.bank(Src::B).rows).subspan<kFirstRow, kFaceRows>());
    math.wrote_src(Src::B, kFirstRow, kFaceRows);
}

}  // namespace tilesim
