#include "models/events/unmodelled.h"
#include "models/formats/layout.h"
#include "models/math/datapath.h"
#include "models/math/instructions.h"

namespace tilesim {
namespace {

using datapath::Broadcast;
using datapath::Operands;

constexpr unsigned kBlockRows = 8;
constexpr unsigned kPoolRows = 4;

Style arithmetic_style(const MathContext& math) {
    if (!math.settings.unmodelled_arithmetic.empty()) [[unlikely]] {
        unmodelled(math.issue, math.settings.unmodelled_arithmetic);
    }
    return math.style(math.bank(Src::A).tag);
}

const WideRow* src_rows(const MathContext& math, Src src, unsigned alignment) {
    return &math.bank(src).rows[math.src_row(src, 0, alignment)];
}

Operands operands_of(const MathContext& math, unsigned dst_row, unsigned rows, bool one_src_b_row) {
    arithmetic_style(math);  // both styles are read alike
    return {src_rows(math, Src::A, kBlockRows), src_rows(math, Src::B, one_src_b_row ? 1 : kBlockRows),
            math.dst_span(dst_row, rows, math.settings.fp32), math.settings.fp32, math.fidelity_phase()};
}

[[gnu::noinline]] bool holds_denormal(const WideRow* rows, unsigned count) {
    Row mantissas{};
    for (unsigned i = 0; i < count; ++i) {
        for (unsigned column = 0; column < kColumns; ++column) {
            const uint16_t high = rows[i].high[column];
            const uint16_t mantissa = (high & 0x7f00) | rows[i].low[column];
            mantissas[column] |= (high & 0xff) == 0 ? mantissa : 0;
        }
    }
    return mantissas != Row{};
}

void check_sources(const Operands& operands, unsigned a_rows, unsigned b_rows, const MathContext& math) {
    if (!math.settings.flush_denormals && (holds_denormal(operands.a, a_rows) || holds_denormal(operands.b, b_rows))) {
        math.report(Rule::UnflushedDenormalOperand);
    }
}

// Reports what is uncertain about the Dst values that an instruction adds to.
void check_accumulator(const Operands& operands, const MathContext& math) {
    if (operands.wide) {
        math.check_low_halves(operands.dst);
    } else if (math.state.dst.wide_residue && operands.dst.valid(0)) [[unlikely]] {
        math.state.dst.wide_residue = false;  // one finding for each change of width
        math.report(Rule::NarrowAccumulationAfterWide);
    }
}

void commit(const Operands& operands, const MathContext& math) {
    math.state.dst.wide_residue |= operands.wide;
    operands.dst.set_valid(true);
    math.wrote_dst(operands.dst, operands.wide ? DstPart::Wide : DstPart::Narrow);
}

template <typename Op>
void finish(const Op& op, const MathContext& math) {
    math.flip(op.release);
    math.advance(op.addr_mod);
}

void multiply(const MathContext& math, unsigned dst_row, unsigned rows, bool one_src_b_row) {
    const Operands operands = operands_of(math, dst_row, rows, one_src_b_row);
    if (math.src_row(Src::A, 0, kBlockRows) + kFaceRows > SrcBank::kRows) [[unlikely]] {
        unmodelled(math.issue, "a product that runs past the last row of SrcA");
    }
    check_sources(operands, kFaceRows, rows, math);
    check_accumulator(operands, math);
    datapath::multiply_matrices(operands);
    commit(operands, math);
}

template <typename Op>
void require_whole_face(const Op& op, const MathContext& math) {
    if (op.mode != 1 || op.with_index != 0) [[unlikely]] {
        unmodelled(math.issue, op.with_index != 0 ? "the index of the maximum" : "a pool that is not 16x16");
    }
}

Operands elementwise_operands(const MathContext& math, unsigned dst_offset, Broadcast broadcast) {
    const Operands operands = operands_of(math, math.dst_row(dst_offset), kBlockRows, broadcast.row());
    check_sources(operands, kBlockRows, broadcast.row() ? 1 : kBlockRows, math);
    return operands;
}

template <typename Op>
void add(const Op& op, const MathContext& math, bool subtract) {
    const Broadcast broadcast{op.broadcast};
    const Operands operands = elementwise_operands(math, op.dst_row, broadcast);
    if (operands.phase != 0) [[unlikely]] {
        math.report(Rule::AddInLaterFidelityPhase);
    }
    if (op.accumulate != 0) {
        check_accumulator(operands, math);
    }
    datapath::add_elements(operands, broadcast, subtract, op.accumulate != 0);
    commit(operands, math);
    finish(op, math);
}

}  // namespace

[[gnu::flatten]] void execute(const op::Mvmul& op, const MathContext& math) {
    const unsigned row = math.dst_row(op.dst_row);
    if (op.mode > 1) [[unlikely]] {
        unmodelled(math.issue, "an undocumented mode");
    }
    const bool broadcast = op.mode == 1;
    if ((broadcast || (row & 4) != 0) && !math.dst_span(row, kBlockRows, math.settings.fp32).all_valid()) [[unlikely]] {
        math.report(Rule::UnknownValidFlags);
    }
    if (broadcast) {
        // The one product goes to the block's even or odd rows.
        for (unsigned i = row % 2; i < kBlockRows; i += 2) {
            multiply(math, row - row % kBlockRows + i, 1, true);
        }
    } else {
        multiply(math, row, kBlockRows, false);
    }
    finish(op, math);
}

[[gnu::flatten]] void execute(const op::Dotpv& op, const MathContext& math) {
    multiply(math, math.dst_row(op.dst_row), kBlockRows, false);
    finish(op, math);
}

[[gnu::flatten]] void execute(const op::Gapool& op, const MathContext& math) {
    require_whole_face(op, math);
    multiply(math, math.dst_row(op.dst_row), kPoolRows, false);
    finish(op, math);
}

[[gnu::flatten]] void execute(const op::Gmpool& op, const MathContext& math) {
    require_whole_face(op, math);
    Operands operands = operands_of(math, math.dst_row(op.dst_row), kPoolRows, false);
    operands.a = src_rows(math, Src::A, kFaceRows);
    if (operands.wide) {
        math.check_low_halves(math.dst_span(math.dst_row(op.dst_row) & ~(kPoolRows - 1), 1, true));
    }
    datapath::fold_maxima(operands, arithmetic_style(math) == Style::Tf32);
    commit(operands, math);
    finish(op, math);
}

[[gnu::flatten]] void execute(const op::Elwadd& op, const MathContext& math) { add(op, math, false); }

[[gnu::flatten]] void execute(const op::Elwsub& op, const MathContext& math) { add(op, math, true); }

[[gnu::flatten]] void execute(const op::Elwmul& op, const MathContext& math) {
    const Broadcast broadcast{op.broadcast};
    const Operands operands = elementwise_operands(math, op.dst_row, broadcast);
    check_accumulator(operands, math);
    datapath::multiply_elements(operands, broadcast);
    commit(operands, math);
    finish(op, math);
}

}  // namespace tilesim
