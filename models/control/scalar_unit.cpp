#include "models/control/scalar_unit.h"

#include <optional>

#include "models/control/gprs.h"
#include "models/control/packer_signals.h"
#include "models/control/reg2flop.h"
#include "models/control/scalar_memory.h"
#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"
#include "models/spec/timing.h"

namespace tilesim {
namespace {

std::optional<uint32_t> one_of(unsigned operation, std::initializer_list<uint32_t> results) {
    return operation < results.size() ? std::optional(results.begin()[operation]) : std::nullopt;
}

std::optional<uint32_t> result_of(Opcode opcode, unsigned operation, uint32_t left, uint32_t right) {
    switch (opcode) {
        case Opcode::Adddmareg: return left + right;
        case Opcode::Subdmareg: return left - right;
        case Opcode::Muldmareg: return (left & 0xffff) * (right & 0xffff);
        case Opcode::Bitwopdmareg: return one_of(operation, {left & right, left | right, left ^ right});
        case Opcode::Shiftdmareg: return one_of(operation, {left << right % 32, left >> right % 32});
        default: return one_of(operation, {left > right ? 1U : 0U, left < right ? 1U : 0U, left == right ? 1U : 0U});
    }
}

void set_half_register(const Issue& issue, TensixState& state) {
    const auto op = op::Setdmareg::decode(issue.word);
    if (op.from_signals != 0) {
        read_packer_signals(issue, state);
        return;
    }
    // Programs pass all 16 bits as one operand, and let them spill into the next.
    const uint32_t value = op.value_high << 14 | op.value_low;
    write_half_gpr(state, issue, op.half_register, value);
}

}  // namespace

Dispatch ScalarUnit::present(const Issue& issue) {
    if (const Dispatch held = hold(issue); held.stall != Stall::None) {
        return held;
    }
    state_.events.emit(InstructionIssued{issue});
    const Cycle cycles = execute(issue);
    occupy(issue, cycles);
    state_.busy.scalar.busy_until(issue.thread, free_at_);
    const Opcode opcode = opcode_of(issue.word);
    const bool is_arithmetic = opcode >= Opcode::Adddmareg && opcode <= Opcode::Cmpdmareg;
    return Dispatch::taken(free_at_ -
                           (is_arithmetic ? std::min<Cycle>(state_.timing.scalar_overlap_cycles, cycles - 1) : 0));
}

void ScalarUnit::occupy(const Issue& issue, Cycle cycles) {
    free_at_ = issue.cycle + cycles;
    if (state_.events.tracing()) {
        state_.events.emit(EngineOccupied{issue, Engine::Scalar, issue.cycle, free_at_});
    }
}

// Says why the instruction cannot start now, if it cannot.
Dispatch ScalarUnit::hold(const Issue& issue) {
    if (const Cycle turn = turns_.turn_of(issue, free_at_); turn > issue.cycle) {
        return Dispatch::retry_at(turn, Stall::ScalarBusy);
    }
    Dispatch until = Dispatch::taken(issue.cycle);
    const auto wait_for = [&until](Cycle cycle, Stall reason) {
        until = cycle > until.next ? Dispatch::retry_at(cycle, reason) : until;
    };
    switch (opcode_of(issue.word)) {
        case Opcode::Atincget:
        case Opcode::Atswap: wait_for(atomics_free_at_, Stall::ScalarBusy); break;
        case Opcode::Atcas:
        case Opcode::Atincgetptr:
            if (!attempt_succeeds(issue, state_)) {
                occupy(issue, state_.timing.scalar_attempt_cycles);
                wait_for(free_at_, Stall::ScalarBusy);
            }
            break;
        case Opcode::Storeind:
            if (SrcFile* file = src_stored_to(issue, state_)) {
                const Cycle usable = file->usable_from(BankOwner::Unpacker);
                if (usable == kNever) {
                    file->released.wait(ActorId::Thread0 + issue.thread);
                }
                wait_for(usable, file->stall_of(BankOwner::Unpacker));
            }
            break;
        case Opcode::Flushdma: {
            const uint32_t conditions = op::Flushdma::decode(issue.word).conditions;
            auto& busy = state_.busy;
            const std::array units = {&busy.scalar, &busy.unpacker[0], &busy.unpacker[1], &busy.packer};
            constexpr std::array kReasons = {Stall::ScalarBusy, Stall::UnpackerBusy, Stall::UnpackerBusy,
                                             Stall::PackerBusy};
            for (unsigned bit = 0; bit < units.size(); ++bit) {
                if (conditions == 0 || (conditions >> bit & 1) != 0) {
                    wait_for(units[bit]->idle_at(issue.thread, ActorId::Thread0 + issue.thread), kReasons[bit]);
                }
            }
            break;
        }
        default: break;
    }
    return until;
}

// Returns the cycles that the instruction takes.
Cycle ScalarUnit::execute(const Issue& issue) {
    switch (opcode_of(issue.word)) {
        case Opcode::Dmanop: return 1;
        case Opcode::Setdmareg: set_half_register(issue, state_); return 1;
        case Opcode::Adddmareg:
        case Opcode::Subdmareg:
        case Opcode::Muldmareg:
        case Opcode::Bitwopdmareg:
        case Opcode::Shiftdmareg:
        case Opcode::Cmpdmareg: return calculate(issue);
        case Opcode::Storereg:
        case Opcode::Loadreg:
        case Opcode::Loadind:
        case Opcode::Storeind: access_memory(issue, state_); return state_.timing.scalar_memory_cycles;
        case Opcode::Atincget:
        case Opcode::Atswap:
            atomics_free_at_ = issue.cycle + state_.timing.scalar_atomic_interval;
            state_.busy.scalar.busy_until(issue.thread, atomics_free_at_);
            access_memory(issue, state_);
            return state_.timing.scalar_memory_cycles;
        case Opcode::Atcas:
        case Opcode::Atincgetptr: access_memory(issue, state_); return state_.timing.scalar_attempt_cycles;
        case Opcode::Reg2flop: move_to_flops(issue, state_); return state_.timing.reg2flop_cycles;
        case Opcode::Flushdma: return state_.timing.flushdma_cycles;
        default: unmodelled(issue);
    }
}

Cycle ScalarUnit::calculate(const Issue& issue) {
    const auto op = op::Bitwopdmareg::decode(issue.word);
    const auto& gprs = state_.gprs[issue.thread];
    const uint32_t right = op.immediate != 0 ? op.right : gprs[op.right];
    if (const auto result = result_of(opcode_of(issue.word), op.operation, gprs[op.left], right)) {
        write_gpr(state_, issue.thread, op.result, *result, issue.cycle, issue);
    } else {
        state_.events.report(issue.cycle, issue, Rule::UndefinedOperand);
    }
    const bool two_reads = op.immediate == 0 && op.left / 4 != op.right / 4;
    return state_.timing.scalar_arithmetic_cycles + (two_reads ? state_.timing.scalar_second_read_cycles : 0);
}

}  // namespace tilesim
