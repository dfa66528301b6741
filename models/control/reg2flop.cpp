#include "models/control/reg2flop.h"

#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"

namespace tilesim {
namespace {

enum FlopTarget : uint32_t { kThconWords, kUndescribedFlops, kOwnCounters, kNamedThreadsCounters };

void write_thcon_words(const op::Reg2flop& op, const Issue& issue, TensixState& state) {
    const uint32_t count = op.size == 0 ? 4 : 1;
    const uint32_t first = cfg::THCON_SEC_REG0_TileDescriptor[0].on(issue.arch).word + (op.index & -count);
    if (first >= state.spec.first_global_config_word) {
        return state.events.report(issue.cycle, issue, Rule::ConfigIndexOutOfRange);
    }
    for (uint32_t i = 0; i < count; ++i) {
        state.config.write(state.config.state_of(issue.thread), first + i,
                           state.gprs[issue.thread][(op.gpr & -count) + i], issue.cycle, issue);
    }
}

// The sizes are 16, 4, 2 and 1 bytes. A part that is too large or not aligned reads as zero.
uint32_t part_of_gpr(const op::Reg2flop& op, uint32_t word) {
    const uint32_t bytes = 8U >> op.size;
    if (op.size == 0 || op.byte_offset % bytes != 0) {
        return 0;
    }
    return FieldPlace{0, static_cast<uint8_t>(8 * op.byte_offset), static_cast<uint8_t>(8 * bytes)}.extract(word);
}

// From its lowest bit, the index names a dimension, the value or its checkpoint, a unit and a channel.
void write_address_counter(const op::Reg2flop& op, const Issue& issue, TensixState& state) {
    const uint32_t thread = op.target == kNamedThreadsCounters ? op.context : issue.thread;
    const uint32_t unit = op.index >> 3 & 3;
    if (thread >= kThreadCount || unit > kPackerCounters) {
        return;
    }
    AddressChannel& channel = state.adc[thread][unit][op.index >> 5 & 1];
    Counter& counter = *std::array{&channel.x, &channel.y, &channel.z, &channel.w}[op.index & 3];
    ((op.index & 4) != 0 ? counter.checkpoint : counter.value) =
        part_of_gpr(op, state.gprs[issue.thread][op.gpr]) & counter.mask;
}

}  // namespace

void move_to_flops(const Issue& issue, TensixState& state) {
    const auto op = op::Reg2flop::decode(issue.word);
    switch (op.target) {
        case kThconWords: return write_thcon_words(op, issue, state);
        case kUndescribedFlops: unmodelled(issue, "an undocumented target");
        default: return write_address_counter(op, issue, state);
    }
}

}  // namespace tilesim
