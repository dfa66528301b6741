#include "models/control/scalar_unit.h"

#include <optional>

#include "models/control/gprs.h"
#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"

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
        unmodelled(issue, "a value from the packer's signals");
    }
    // Programs pass all 16 bits as one operand, and let them spill into the next.
    const uint32_t value = op.value_high << 14 | op.value_low;
    const FieldPlace half{static_cast<uint8_t>(op.half_register / 2), static_cast<uint8_t>(op.half_register % 2 * 16),
                          16};
    write_gpr(state, issue.thread, half.word, half.insert(state.gprs[issue.thread][half.word], value), issue.cycle,
              issue);
}

}  // namespace

Dispatch ScalarUnit::present(const Issue& issue) {
    if (issue.cycle < free_at_) {
        return Dispatch::retry_at(free_at_, Stall::ScalarBusy);
    }
    state_.events.emit(InstructionIssued{issue});
    free_at_ = issue.cycle + execute(issue);
    state_.busy.scalar.busy_until(issue.thread, free_at_);
    return Dispatch::taken(free_at_);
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
        case Opcode::Loadreg: return access_register(issue);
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
    return state_.timing.scalar_arithmetic_cycles + (two_reads ? 1 : 0);
}

Cycle ScalarUnit::access_register(const Issue& issue) {
    const auto op = op::Storereg::decode(issue.word);
    const Access access{issue.cycle, RegisterBus::kFirstAddress + 4 * op.address, Core::Host, issue};
    const bool stores = opcode_of(issue.word) == Opcode::Storereg;
    const Reply reply = stores ? state_.bus.store(access, state_.gprs[issue.thread][op.gpr]) : state_.bus.load(access);
    if (reply.kind == Reply::Kind::Unmapped) {
        state_.events.report(issue.cycle, issue, Rule::UndefinedOperand);
    } else if (!stores) {
        write_gpr(state_, issue.thread, op.gpr, reply.value, issue.cycle, issue);
        state_.busy.scalar.busy_until(issue.thread, issue.cycle + state_.timing.load_register);
    }
    return state_.timing.scalar_memory_cycles;
}

}  // namespace tilesim
