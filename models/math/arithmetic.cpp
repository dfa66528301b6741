#include "models/events/unmodelled.h"
#include "models/formats/layout.h"
#include "models/math/datapath.h"
#include "models/math/instructions.h"
#include "models/math/math_flow.h"

namespace tilesim {
namespace {

using datapath::Broadcast;
using datapath::Operands;
using math_flow::Arithmetic;

constexpr unsigned kBlockRows = 8;
constexpr unsigned kPoolRows = 4;

Style arithmetic_style(const MathContext& math) {
    if (!math.settings.unmodelled_arithmetic.empty()) [[unlikely]] {
        unmodelled(math.issue, math.settings.unmodelled_arithmetic);
    }
    if (math.settings.stochastic && !math.settings.wide_dst) [[unlikely]] {
        math.report(Rule::StochasticMatrixRounding);
    }
    const Style style = math.style(math.bank(Src::A).tag);
    return math.settings.integer ? Style::Integer : style;
}

const WideRow* src_rows(const MathContext& math, Src src, unsigned alignment) {
    return &math.bank(src).rows[math.src_row(src, 0, alignment)];
}

Operands operands_of(const MathContext& math, unsigned dst_row, unsigned rows, bool one_src_b_row) {
    return {.a = src_rows(math, Src::A, kBlockRows),
            .b = src_rows(math, Src::B, one_src_b_row ? 1 : kBlockRows),
            .dst = math.dst_span(dst_row, rows, math.settings.wide_dst),
            .style = arithmetic_style(math),
            .wide = math.settings.wide_dst,
            .flush_b = math.settings.flush_denormals,
            .phase = math.fidelity_phase()};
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

[[gnu::noinline]] bool holds_misformed_integer(const WideRow* rows, unsigned count) {
    Row stray_bits{};
    for (unsigned i = 0; i < count; ++i) {
        for (unsigned column = 0; column < kColumns; ++column) {
            stray_bits[column] |= rows[i].high[column] & 0xef;
        }
    }
    return stray_bits != Row{};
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
    } else if (math.state.dst.wide_residue && operands.dst.readable(0)) [[unlikely]] {
        math.state.dst.wide_residue = false;  // one finding for each change of width
        math.report(Rule::NarrowAccumulationAfterWide);
    }
}

void commit(const Operands& operands, const MathContext& math) {
    math.state.dst.wide_residue |= operands.wide;
    operands.dst.set_valid(true);
    math.wrote_dst(operands.dst, operands.wide ? DstPart::Wide : DstPart::Narrow);
}

// Runs the lanes on the sources as the chip reads them.
void compute(const Operands& operands, unsigned a_rows, unsigned b_rows, const MathContext& math, const auto& lanes) {
    const MatrixTraits& traits = math.settings.traits;
    if (!traits.truncates_sources && !traits.misnormalises_minus_one) {
        return lanes(operands);
    }
    bool misnormalised = false;
    Operands read = operands;
    read.a = math.as_read(Src::A, operands.a, a_rows);
    read.b = math.as_read(Src::B, operands.b, b_rows);
    read.misnormalised = traits.misnormalises_minus_one ? &misnormalised : nullptr;
    lanes(read);
    if (misnormalised) [[unlikely]] {
        math.report(Rule::SumOfMinusOneUnit);
    }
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
    const OpenStep step =
        math_flow::wanted(math) ? math_flow::arithmetic(math, operands, Arithmetic::Matrices) : nullptr;
    compute(operands, kFaceRows, rows, math, datapath::multiply_matrices);
    commit(operands, math);
}

// The maxima go to the high halves as they would to a 16-bit Dst. A low half counts the pools, modulo 16, in bits 11:8.
// The first row's also keeps, below that, the count and the scrambled row at which its maximum last changed.
[[gnu::noinline]] void fold_maxima_with_index(Operands operands, const MathContext& math) {
    if (operands.style == Style::Integer || operands.style == Style::Tf32) {
        unmodelled(math.issue, "an index of integer or Tf32 maxima");
    }
    const bool counts = operands.wide;
    operands.wide = false;
    const Row leaders = datapath::leaders_of(operands);
    datapath::fold_maxima(operands);
    for (unsigned i = 0; counts && i < kPoolRows; ++i) {
        for (unsigned column = 0; column < kColumns; ++column) {
            const unsigned old = operands.dst.readable(i) ? operands.dst.low(i)[column] : 0xffff;
            const unsigned count = (old + 0x100) & 0xf00;
            const unsigned index = leaders[column] == 0 ? old & 0xff : count >> 4 | (leaders[column] - 1) * 3 % 8;
            operands.dst.low(i)[column] = count | (i == 0 ? index : 0);
        }
    }
}

void pool_maxima(const MathContext& math, unsigned dst_offset, const WideRow* face, bool with_index) {
    Operands operands = operands_of(math, math.dst_row(dst_offset), kPoolRows, false);
    operands.a = face;
    if (operands.wide) {
        math.check_low_halves(math.dst_span(math.dst_row(dst_offset) & ~(kPoolRows - 1), 1, true));
    }
    const bool indexes = with_index && math.settings.traits.pool_writes_index;
    const OpenStep step =
        math_flow::wanted(math)
            ? math_flow::arithmetic(math, operands, indexes ? Arithmetic::IndexedMaxima : Arithmetic::Maxima)
            : nullptr;
    if (!with_index) [[likely]] {
        datapath::fold_maxima(operands);
    } else if (indexes) {
        fold_maxima_with_index(operands, math);
    } else {
        datapath::fold_maxima(operands);
        math.report(Rule::PoolIndexMissing);
        if (operands.wide && operands.style != Style::Integer) {
            operands.dst.low(0) = {};
        }
    }
    commit(operands, math);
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
    if (operands.style == Style::Integer) {
        if (holds_misformed_integer(operands.a, kBlockRows) ||
            holds_misformed_integer(operands.b, broadcast.row() ? 1 : kBlockRows)) {
            math.report(Rule::MisformedInteger);
        }
    } else if (operands.phase != 0) [[unlikely]] {
        math.report(Rule::AddInLaterFidelityPhase);
    }
    if (op.accumulate != 0) {
        check_accumulator(operands, math);
    }
    const OpenStep step = math_flow::wanted(math)
                              ? math_flow::arithmetic(math, operands, subtract ? Arithmetic::Subtract : Arithmetic::Add,
                                                      broadcast, op.accumulate != 0)
                              : nullptr;
    compute(operands, kBlockRows, broadcast.row() ? 1 : kBlockRows, math,
            [&](const Operands& read) { datapath::add_elements(read, broadcast, subtract, op.accumulate != 0); });
    commit(operands, math);
    finish(op, math);
}

constexpr std::array<WideRow, kFaceRows> kZeros{};

template <typename Op>
void add_nothing(const Op& op, unsigned rows, const MathContext& math) {
    math.report(Rule::LegacyMatrixInstruction);
    Operands operands = operands_of(math, math.dst_row(op.dst_row), rows, false);
    operands.a = kZeros.data();
    const OpenStep step =
        math_flow::wanted(math) ? math_flow::arithmetic(math, operands, Arithmetic::Matrices) : nullptr;
    datapath::multiply_matrices(operands);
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
    if ((broadcast || (row & 4) != 0) && !math.dst_span(row, kBlockRows, math.settings.wide_dst).all_valid())
        [[unlikely]] {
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

// The pools' mode has no effect on a card.
[[gnu::flatten]] void execute(const op::Gapool& op, const MathContext& math) {
    if (op.with_index != 0 && !math.settings.traits.pool_writes_index) [[unlikely]] {
        math.report(Rule::PoolIndexMissing);
    }
    multiply(math, math.dst_row(op.dst_row), kPoolRows, false);
    finish(op, math);
}

[[gnu::flatten]] void execute(const op::Gmpool& op, const MathContext& math) {
    pool_maxima(math, op.dst_row, src_rows(math, Src::A, kFaceRows), op.with_index != 0);
    finish(op, math);
}

[[gnu::flatten]] void execute(const op::Elwadd& op, const MathContext& math) { add(op, math, false); }

[[gnu::flatten]] void execute(const op::Elwsub& op, const MathContext& math) { add(op, math, true); }

[[gnu::flatten]] void execute(const op::Elwmul& op, const MathContext& math) {
    const Broadcast broadcast{op.broadcast};
    const Operands operands = elementwise_operands(math, op.dst_row, broadcast);
    check_accumulator(operands, math);
    const OpenStep step =
        math_flow::wanted(math) ? math_flow::arithmetic(math, operands, Arithmetic::Multiply, broadcast) : nullptr;
    compute(operands, kBlockRows, broadcast.row() ? 1 : kBlockRows, math,
            [&](const Operands& read) { datapath::multiply_elements(read, broadcast); });
    commit(operands, math);
    finish(op, math);
}

void execute(const op::Conv3s1& op, const MathContext& math) { add_nothing(op, kBlockRows, math); }

void execute(const op::Apool3s1& op, const MathContext& math) { add_nothing(op, kPoolRows, math); }

void execute(const op::Mpool3s1& op, const MathContext& math) {
    math.report(Rule::LegacyMatrixInstruction);
    pool_maxima(math, op.dst_row, kZeros.data(), op.with_index != 0);
    finish(op, math);
}

}  // namespace tilesim
