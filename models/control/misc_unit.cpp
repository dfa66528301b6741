#include "models/control/misc_unit.h"

#include "models/events/unmodelled.h"
#include "models/formats/layout.h"
#include "models/isa/tensix.h"
#include "models/spec/timing.h"
#include "models/spec/traits/unpacker.h"

namespace tilesim {
namespace {

using Dimension = Counter AddressChannel::*;
constexpr Dimension kDimensions[] = {&AddressChannel::x, &AddressChannel::y, &AddressChannel::z, &AddressChannel::w};

// A thread override counts from 1, and 0 means the issuing thread.
template <typename Action>
void for_each_unit(TensixState& state, const Issue& issue, uint32_t units, uint32_t thread_override, Action action) {
    ThreadAddressCounters& counters = state.adc[thread_override == 0 ? issue.thread : thread_override - 1];
    for (; units != 0; units &= units - 1) {
        action(counters[std::countr_zero(units)]);
    }
}

// Changes X and Y, or Z and W, of both channels.
template <unsigned FirstDimension, void (Counter::*Change)(uint32_t)>
void change_pairs(TensixState& state, const Issue& issue) {
    const auto op = op::Setadcxy::decode(issue.word);
    const uint32_t select = Change == &Counter::add ? 0xf : op.select;
    const auto change = [&](AddressCounters& counters, unsigned slot, uint32_t amount) {
        if ((select >> slot & 1) != 0) {
            (counters[slot / 2].*kDimensions[FirstDimension + slot % 2].*Change)(amount);
        }
    };
    for_each_unit(state, issue, op.units, op.second1 >> 3 & 3, [&](AddressCounters& counters) {
        change(counters, 0, op.first0);
        change(counters, 1, op.second0);
        change(counters, 2, op.first1);
        change(counters, 3, op.second1 & 7);
    });
}

void execute(const op::Setadc& op, TensixState& state, const Issue& issue) {
    for_each_unit(state, issue, op.units, op.value >> 16,
                  [&](AddressCounters& counters) { (counters[op.channel].*kDimensions[op.dimension]).set(op.value); });
}

void execute(const op::Setadcxx& op, TensixState& state, const Issue& issue) {
    for_each_unit(state, issue, op.units, 0, [&](AddressCounters& counters) {
        counters[0].x.set(op.x_start);
        counters[1].x.set(op.x_end);
    });
}

void execute(const op::Setdvalid& op, TensixState& state, const Issue& issue) {
    for (SrcFile& file : state.src) {
        if ((op.sources >> static_cast<unsigned>(file.which) & 1) != 0) {
            const bool src_a = file.which == Src::A;
            if (state.spec.implied_src_formats) {
                if (state.config.get(issue.thread, cfg::DISABLE_IMPLIED_SRCA_FMT_Base) == 0) {
                    state.events.report(issue.cycle, issue, Rule::SetdvalidFormat);
                }
                file.set_tag(file.unpacker_index, file.unpacked_format, issue.cycle, issue);
            }
            file.hand_over(false, issue.cycle + state.timing.setdvalid_latency, issue.cycle, issue);
            const unsigned thread =
                kUnpackerTraits[issue.arch].rewinds_last_writer ? file.unpacking_thread : issue.thread;
            file.row_pointer[thread] =
                state.config.get(thread, src_a ? cfg::SRCA_SET_Base : cfg::SRCB_SET_Base) * kFaceRows;
        }
    }
}

}  // namespace

Dispatch MiscUnit::present(const Issue& issue) {
    state_.events.emit(InstructionIssued{issue});
    switch (opcode_of(issue.word)) {
        case Opcode::Setadc: execute(op::Setadc::decode(issue.word), state_, issue); break;
        case Opcode::Setadcxx: execute(op::Setadcxx::decode(issue.word), state_, issue); break;
        case Opcode::Setadcxy: change_pairs<0, &Counter::set>(state_, issue); break;
        case Opcode::Setadczw: change_pairs<2, &Counter::set>(state_, issue); break;
        case Opcode::Incadcxy: change_pairs<0, &Counter::add>(state_, issue); break;
        case Opcode::Incadczw: change_pairs<2, &Counter::add>(state_, issue); break;
        case Opcode::Addrcrxy: change_pairs<0, &Counter::add_to_checkpoint>(state_, issue); break;
        case Opcode::Addrcrzw: change_pairs<2, &Counter::add_to_checkpoint>(state_, issue); break;
        case Opcode::Setdvalid: execute(op::Setdvalid::decode(issue.word), state_, issue); break;
        default: unmodelled(issue);
    }
    return Dispatch::taken(issue.cycle + 1);
}

}  // namespace tilesim
