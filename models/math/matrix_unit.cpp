#include "models/math/matrix_unit.h"

#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"
#include "models/math/instructions.h"
#include "models/spec/timing.h"

namespace tilesim {
namespace {

// Gives the cycle from which the row's half of Dst is free. If it is, reports a store that the access may overtake.
[[gnu::noinline]] Cycle meet_vector_unit(const MathContext& math, unsigned row) {
    const VectorDstUse& use = math.state.vector_dst_use;
    const Issue& issue = math.issue;
    const unsigned half = VectorDstUse::half_of(math.dst_span(row, 1, math.settings.wide_dst).physical_row(0));
    const auto& store = use.stalled_store;
    const bool follows_stalled_store = store.cycle + 1 == issue.cycle && store.thread == issue.thread &&
                                       store.row / DstSpan::kMaxRows == row / DstSpan::kMaxRows;
    // The stalled store has not claimed its half yet.
    const Cycle free_from = follows_stalled_store ? 0 : use.half_free_from[half];
    if (free_from <= issue.cycle && (follows_stalled_store || use.scheduled_stores[half] != 0)) {
        math.report(Rule::MatrixOvertakesVectorStore);
    }
    return free_from;
}

}  // namespace

MatrixUnit::MatrixUnit(const sc_core::sc_module_name& name, TensixState& state)
    : sc_module(name), state_(state), settings_(state.config), modifiers_(state.config) {}

// Notes what the instruction holds up, and returns its latency.
template <MatrixUnit::Class Kind>
Cycle MatrixUnit::occupy(Cycle now) {
    const Timing& timing = state_.timing;
    issue_from_ = now + 1;
    switch (Kind) {
        case Class::Add:
        case Class::Accumulate: return timing.matrix_arithmetic_latency;
        case Class::SrcAToDst:
        case Class::SrcBToDst:
        case Class::DebugToDst:
            after_dst_move_ = issue_from_ + timing.move_to_dst_shadow;
            return timing.matrix_move_latency;
        case Class::DstToSrcA:
            after_src_a_move_ = std::max(after_src_a_move_, issue_from_ + timing.movd2a_shadow);
            return timing.movd2a_latency;
        case Class::SrcBToSrcA:
            after_src_a_move_ = issue_from_ + timing.movb2a_shadow;
            return timing.matrix_move_latency;
        case Class::ShiftB: issue_from_ = now + timing.shiftxb_cycles; return timing.shiftxb_cycles;
        case Class::DstToSrcB:
            after_src_b_move_ = issue_from_ + timing.move_to_src_b_shadow;
            return timing.movd2b_latency;
        default: return 1;
    }
}

template <typename Op, MatrixUnit::Class Kind>
[[gnu::noinline, gnu::flatten]] Dispatch MatrixUnit::run(const Issue& issue) {
    using enum Class;
    constexpr bool kArithmetic = Kind == Add || Kind == Accumulate;
    constexpr bool kNeedsSrcA = kArithmetic || Kind == SrcAToDst || Kind == ShiftA;
    constexpr bool kNeedsSrcB =
        kArithmetic || Kind == SrcBToDst || Kind == SrcBToSrcA || Kind == Transpose || Kind == ShiftB;
    constexpr bool kAlwaysReadsDst = Kind == Accumulate || Kind == DstToSrcA || Kind == DstToSrcB;
    constexpr bool kWritesDst = kArithmetic || Kind == SrcAToDst || Kind == SrcBToDst || Kind == DebugToDst;

    const Cycle now = issue.cycle;
    const auto wait_for = [&](SrcFile& src, Stall reason) {
        const Cycle from = src.usable_from(BankOwner::Matrix);
        return from == kNever ? Dispatch::retry_on(src.gained_by(BankOwner::Matrix), issue, reason)
                              : Dispatch::retry_at(from, reason);
    };
    if (kNeedsSrcA && state_.src_a().usable_from(BankOwner::Matrix) > now) {
        return wait_for(state_.src_a(), Stall::SrcAData);
    }
    if (kNeedsSrcB && state_.src_b().usable_from(BankOwner::Matrix) > now) {
        return wait_for(state_.src_b(), Stall::SrcBData);
    }
    const Cycle free = std::max({issue_from_, Kind == DstToSrcA || Kind == SrcBToSrcA ? 0 : after_src_a_move_,
                                 Kind == DstToSrcB ? 0 : after_src_b_move_});
    if (free > now) {
        return Dispatch::retry_at(free, Stall::MatrixBusy);
    }

    const Op op = Op::decode(issue.word);
    const MathContext math{state_, issue, settings_.of(issue.thread, state_.spec), modifiers_.of(issue.thread),
                           ignores_dst_flags_};
    if constexpr (kAlwaysReadsDst || kWritesDst) {
        Cycle& block = state_.dst_block_readable_from[math.dst_row(op.dst_row) / DstSpan::kMaxRows];
        Cycle readable = kAlwaysReadsDst ? std::max(block, after_dst_move_) : 0;
        if constexpr (Kind == Add) {
            readable = op.accumulate != 0 ? block : 0;
        }
        if (readable > now) {
            return Dispatch::retry_at(readable, Stall::DstHazard);
        }
        if (state_.vector_dst_use.matters_at(now)) [[unlikely]] {
            if (const Cycle free_from = meet_vector_unit(math, math.dst_row(op.dst_row)); free_from > now) {
                return Dispatch::retry_at(free_from, Stall::VectorBusy);
            }
        }
        if (kWritesDst) {
            block = now + 1 + state_.timing.dst_block_shadow;
        }
    }

    state_.busy.matrix.busy_until(issue.thread, now + occupy<Kind>(now));
    state_.events.emit(InstructionIssued{issue});
    if constexpr (kArithmetic) {
        addressed_src_a_row_ = math.src_row(Src::A, 0, 1);
    } else if constexpr (Kind == SrcBToSrcA) {
        addressed_src_a_row_ = math.src_row(Src::A, op.src_a_row, 1);
    } else if constexpr (Kind != DebugToDst && (kWritesDst || kAlwaysReadsDst)) {
        addressed_src_a_row_ = math.src_row(Src::A, op.src_row, 1);
    }
    if constexpr (kWritesDst || kAlwaysReadsDst || Kind == SrcBToSrcA) {
        ignores_dst_flags_ = math.settings.ignores_dst_flags;
    }
    if constexpr (Kind == ShiftA) {
        execute(op, addressed_src_a_row_, math);
    } else {
        execute(op, math);
    }
    return Dispatch::taken(now + 1);
}

Dispatch MatrixUnit::present(const Issue& issue) {
    using enum Class;
    switch (opcode_of(issue.word)) {
        // clang-format off
        case Opcode::Mvmul:       return run<op::Mvmul, Accumulate>(issue);
        case Opcode::Dotpv:       return run<op::Dotpv, Accumulate>(issue);
        case Opcode::Gapool:      return run<op::Gapool, Accumulate>(issue);
        case Opcode::Gmpool:      return run<op::Gmpool, Accumulate>(issue);
        case Opcode::Elwmul:      return run<op::Elwmul, Accumulate>(issue);
        case Opcode::Elwadd:      return run<op::Elwadd, Add>(issue);
        case Opcode::Elwsub:      return run<op::Elwsub, Add>(issue);
        case Opcode::Mova2d:      return run<op::Mova2d, SrcAToDst>(issue);
        case Opcode::Movb2d:      return run<op::Movb2d, SrcBToDst>(issue);
        case Opcode::Movd2a:      return run<op::Movd2a, DstToSrcA>(issue);
        case Opcode::Movd2b:      return run<op::Movd2b, DstToSrcB>(issue);
        case Opcode::Movb2a:      return run<op::Movb2a, SrcBToSrcA>(issue);
        case Opcode::Trnspsrcb:   return run<op::Trnspsrcb, Transpose>(issue);
        case Opcode::Shiftxa:     return run<op::Shiftxa, ShiftA>(issue);
        case Opcode::Shiftxb:     return run<op::Shiftxb, ShiftB>(issue);
        case Opcode::Movdbga2d:   return run<op::Movdbga2d, DebugToDst>(issue);
        case Opcode::Movdbgb2d:   return run<op::Movdbgb2d, DebugToDst>(issue);
        case Opcode::Conv3s1:
        case Opcode::Conv3s2:
        case Opcode::Mfconv3s1:   return run<op::Conv3s1, Accumulate>(issue);
        case Opcode::Apool3s1:
        case Opcode::Apool3s2:    return run<op::Apool3s1, Accumulate>(issue);
        case Opcode::Mpool3s1:
        case Opcode::Mpool3s2:    return run<op::Mpool3s1, Accumulate>(issue);
        case Opcode::Clrexphist:  return run<op::Clrexphist, Control>(issue);
        case Opcode::Zeroacc:     return run<op::Zeroacc, Control>(issue);
        case Opcode::Zerosrc:     return run<op::Zerosrc, Control>(issue);
        case Opcode::Cleardvalid: return run<op::Cleardvalid, Control>(issue);
        case Opcode::Setrwc:      return run<op::Setrwc, Control>(issue);
        case Opcode::Incrwc:      return run<op::Incrwc, Control>(issue);
        case Opcode::Gatesrcrst:  return run<op::Gatesrcrst, Control>(issue);
        default:                  unmodelled(issue);
            // clang-format on
    }
}

}  // namespace tilesim
