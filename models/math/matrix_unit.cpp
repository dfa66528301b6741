#include "models/math/matrix_unit.h"

#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"
#include "models/math/instructions.h"
#include "models/spec/timing.h"

namespace tilesim {
namespace {

// Gives the start of an access that may find the vector unit in its half. It goes ahead of a load or store that is
// still waiting to get in, which then waits for it.
[[gnu::noinline]] Cycle meet_vector_unit(TensixState& state, const Issue& issue, unsigned row, unsigned half,
                                         Cycle earliest, Cycle hold) {
    DstHalves& halves = state.dst_halves;
    DstHalves::VectorAccess& access = halves.vector_access;
    const bool waits = access.over_at > issue.cycle && access.half == half;
    const bool overtakes = waits && access.held_before <= issue.cycle;
    if (overtakes) {
        halves.hold(DstClient::Vector, half, access.held_before);
    }
    const Cycle start = std::max(earliest, halves.free_for(DstClient::Matrix, half));
    if (overtakes) {
        access.over_at = std::max(access.over_at, start + hold + 1);
        halves.hold(DstClient::Vector, half, access.over_at + state.timing.vector_dst_hold);
        state.busy.vector.busy_until(access.thread, access.over_at + state.timing.vector_idle_latency);
    }
    const bool misses_store = waits && access.is_store && access.thread == issue.thread &&
                              access.row / DstSpan::kMaxRows == row / DstSpan::kMaxRows;
    if (misses_store || (halves.scheduled_stores[half] != 0 && halves.last_scheduled_store[half] >= start)) {
        state.events.report(issue.cycle, issue, Rule::MatrixOvertakesVectorStore);
    }
    return start;
}

}  // namespace

MatrixUnit::MatrixUnit(const sc_core::sc_module_name& name, TensixState& state)
    : sc_module(name), state_(state), settings_(state.config), modifiers_(state.config) {}

// Gives the start of an instruction that uses Dst, and notes whom it keeps out of there.
template <MatrixUnit::Class Kind, typename Op>
Cycle MatrixUnit::claim_dst(const Op& op, const MathContext& math, Cycle earliest) {
    using enum Class;
    const Timing& timing = state_.timing;
    const unsigned row = math.dst_row(op.dst_row);
    const unsigned block = row / DstSpan::kMaxRows;
    BlockMove* block_move = nullptr;
    if constexpr (Kind == Accumulate || Kind == DstToSrcA || Kind == DstToSrcB) {
        earliest = std::max({earliest, block_readable_from_[block], after_dst_move_});
    } else if constexpr (Kind == Add) {
        earliest = std::max(earliest, block_readable_from_[block]);  // even if it does not accumulate
    } else if constexpr (Kind == SrcAToDst) {
        earliest = std::max(earliest, after_arithmetic_);
        if (op.mode != 0) {
            block_move = &block_moves_[block % 2];
            earliest = std::max(earliest, block_move->block != block ? block_move->others_from : 0);
        }
    }

    DstHalves& halves = state_.dst_halves;
    const unsigned half = math.dst_half(row);
    const Cycle hold = Kind == SrcAToDst ? timing.mova2d_dst_hold : timing.matrix_dst_hold;
    Cycle start = earliest;
    if (halves.free_for(DstClient::Matrix, half) > math.issue.cycle || halves.scheduled_stores[half] != 0)
        [[unlikely]] {
        start = meet_vector_unit(state_, math.issue, row, half, earliest, hold);
    }
    halves.hold(DstClient::Matrix, half, start + hold);
    if (block_move != nullptr) {
        *block_move = {block, start + timing.mova2d_block_interval};
    }
    if constexpr (Kind != DstToSrcA && Kind != DstToSrcB) {
        block_readable_from_[block] =
            start + 1 + (Kind == SrcAToDst ? timing.move_to_dst_shadow : timing.dst_block_shadow);
        state_.dst_block_loadable_from[block] = math.issue.cycle + 1 + timing.vector_load_gap;
    }
    return start;
}

// Notes what the instruction holds up.
template <MatrixUnit::Class Kind>
void MatrixUnit::occupy(const Issue& issue, Cycle start) {
    const Timing& timing = state_.timing;
    const Cycle next = start + (Kind == Class::ShiftB ? timing.shiftxb_cycles : 1);
    Cycle busy = timing.matrix_busy_cycles;
    switch (Kind) {
        case Class::Add:
        case Class::Accumulate:
            after_arithmetic_ = start + timing.mova2d_after_arithmetic;
            busy = timing.matrix_arithmetic_busy_cycles;
            break;
        case Class::SrcAToDst:
        case Class::SrcBToDst:
        case Class::DebugToDst: after_dst_move_ = next + timing.move_to_dst_shadow; break;
        case Class::DstToSrcA: after_src_a_move_ = std::max(after_src_a_move_, next + timing.movd2a_shadow); break;
        case Class::SrcBToSrcA: after_src_a_move_ = next + timing.movb2a_shadow; break;
        case Class::DstToSrcB: after_src_b_move_ = next + timing.move_to_src_b_shadow; break;
        default: break;
    }
    entry_free_from_ = next;
    state_.busy.matrix.busy_until(issue.thread, start + busy);
    if (state_.events.wants(interest::kIssues)) {
        state_.events.emit(InstructionIssued{issue});
        state_.events.emit(EngineOccupied{issue, Engine::Matrix, start, next});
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
    const auto wait_for = [&](SrcFile& src) {
        const Stall reason = src.stall_of(BankOwner::Matrix);
        const Cycle from = src.usable_from(BankOwner::Matrix);
        return from == kNever ? Dispatch::retry_on(src.gained_by(BankOwner::Matrix), issue, reason)
                              : Dispatch::retry_at(from, reason);
    };
    if (kNeedsSrcA && state_.src_a().usable_from(BankOwner::Matrix) > now) {
        return wait_for(state_.src_a());
    }
    if (kNeedsSrcB && state_.src_b().usable_from(BankOwner::Matrix) > now) {
        return wait_for(state_.src_b());
    }
    if (const Cycle turn = turns_.turn_of(issue, entry_free_from_); turn > now) {
        return Dispatch::retry_at(turn, turn == entry_free_from_ ? entry_stall_ : Stall::MatrixBusy);
    }

    const Op op = Op::decode(issue.word, issue.arch);
    const Cycle unit_free = std::max({now, Kind == DstToSrcA || Kind == SrcBToSrcA ? 0 : after_src_a_move_,
                                      Kind == DstToSrcB ? 0 : after_src_b_move_});
    MathContext math{state_,
                     issue,
                     settings_.of(issue.thread, state_.spec),
                     modifiers_.of(issue.thread),
                     copies_,
                     ignores_dst_flags_,
                     unit_free};
    if constexpr (kAlwaysReadsDst || kWritesDst) {
        math.start = claim_dst<Kind>(op, math, unit_free);
    } else if constexpr (std::is_same_v<Op, op::Zeroacc>) {
        math.start = std::max(unit_free, state_.dst_halves.held_until(DstClient::Vector, half_cleared_by(op, math)));
    }
    entry_stall_ = math.start > unit_free ? Stall::DstHazard : Stall::MatrixBusy;
    occupy<Kind>(issue, math.start);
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
