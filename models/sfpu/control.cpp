#include "models/sfpu/control.h"

#include <algorithm>

namespace tilesim::sfpu {
namespace {

// How the non-zero modes of SFPPUSHC and SFPPOPC change one predicate by another.
constexpr unsigned kInvertMode = 13;
Predicate combined(unsigned mode, Predicate changed, Predicate other) {
    const LaneMask a = changed.flags;
    const LaneMask b = other.flags;
    if (mode > kInvertMode) {
        return {lanes_if(mode == kInvertMode + 1), kAllLanes};
    }
    const std::array<LaneMask, 12> flags = {b,      ~b,     a & b,   a | b,   a & ~b, a | ~b,
                                            ~a & b, ~a | b, ~a & ~b, ~a | ~b, a ^ b,  ~(a ^ b)};
    return {flags[mode - 1], other.in_use};
}

void announce_constant(unsigned lreg, const Lanes& value, const VectorContext& vector) {
    const auto telling_lane = [usual = kProgrammableDefaults[lreg - kFirstProgrammable]](const Lanes& lanes) {
        const auto* lane = std::find_if(lanes.begin(), lanes.end(), [&](uint32_t bits) { return bits != usual; });
        return lane == lanes.end() ? usual : *lane;
    };
    vector.tile.events.emit(ModeChanged{vector.cycle, vector.issue, ModeChanged::Kind::VectorConstant, lreg,
                                        telling_lane(vector.state.lregs[lreg]), telling_lane(value)});
}

uint32_t configured_value(const Operation& op, uint32_t old, uint32_t lreg0) {
    const bool immediate = op.has(kUseImmediate) && op.vd >= kFirstSequence;
    uint32_t value = immediate ? op.immediate : lreg0;
    if (op.vd < kMacroOptions) {
        return value;
    }
    if (op.vd != kMacroOptions && op.vd != kLaneConfig) {
        return immediate ? kProgrammableDefaults[op.vd - kFirstProgrammable] : value;
    }
    switch (op.mode & configure::kOperator) {
        case configure::kOr: value |= old; break;
        case configure::kAnd: value &= old; break;
        case configure::kXor: value ^= old; break;
        default: break;
    }
    if (op.vd == kMacroOptions) {
        return value & 0xfff;
    }
    return (value | (immediate ? old & ~0xffffU : 0)) % (1U << kLaneOptionBits);
}

void spread_lane_options(const VectorContext& vector) {
    VectorState& state = vector.state;
    for (unsigned bit = 0; bit < kLaneOptionBits; ++bit) {
        LaneMask columns = 0;
        for (unsigned column = 0; column < kLaneColumns; ++column) {
            columns |= (state.configuration[kLaneConfig][column] >> bit & 1) << column;
        }
        state.lane_options[bit] = first_row_repeated(columns);
    }
    state.masked_rows = 0;
    for (unsigned row = 0; row < kLaneRows; ++row) {
        state.masked_rows |=
            state.lane_options[static_cast<unsigned>(LaneOption::MaskFirstRow) + row] & lanes_of_row(row);
    }
    unsigned blocked = 0;
    for (unsigned column = 0; column < kColumns; ++column) {
        const LaneOption option = column % 2 == 0 ? LaneOption::BlockEvenMoves : LaneOption::BlockOddMoves;
        blocked |= (state.lanes_with(option) >> column / 2 & 1) << column;
    }
    vector.tile.blocked_move_columns = blocked;
}

}  // namespace

void sfpencc(const Operation& op, const VectorContext& vector) {
    Predicate& predicate = vector.state.predicate;
    if (op.has(enable_flags::kSetUse)) {
        predicate.in_use = lanes_if((op.immediate & 1) != 0);
    } else if (op.has(enable_flags::kToggleUse)) {
        predicate.in_use = ~predicate.in_use;
    }
    predicate.flags = lanes_if(!op.has(enable_flags::kSetFlags) || (op.immediate & 2) != 0);
}

void sfpcompc(const Operation& /*op*/, const VectorContext& vector) {
    Predicate& predicate = vector.state.predicate;
    const Predicate outer = vector.state.stack.top_or({kAllLanes, kAllLanes});
    predicate.flags = ~predicate.flags & outer.flags & predicate.in_use & outer.in_use;
}

void sfppushc(const Operation& op, const VectorContext& vector) {
    Predicate& predicate = vector.state.predicate;
    FlagStack& stack = vector.state.stack;
    if (op.mode == 0 ? stack.full() : stack.empty()) {
        vector.report(Rule::FlagStackMisused);
    }
    if (op.mode == 0) {
        stack.push(predicate);
    } else if (op.mode == kInvertMode) {
        predicate.flags = ~predicate.flags;
        stack.top() = predicate;
    } else {
        stack.top() = combined(op.mode, stack.top_or({}), predicate);
    }
}

void sfppopc(const Operation& op, const VectorContext& vector) {
    Predicate& predicate = vector.state.predicate;
    FlagStack& stack = vector.state.stack;
    if (op.mode != 0 && stack.full() && op.traits().peek_spoils_full_stack) {
        vector.report(Rule::FlagStackMisused);
        stack.copy_top_to_bottom();
    }
    if (op.mode == 0) {
        if (stack.empty()) {
            vector.report(Rule::FlagStackMisused);
        }
        predicate = stack.top_or({});
        stack.pop();
    } else if (op.mode == kInvertMode) {
        predicate.flags = ~predicate.flags;
    } else {
        predicate = combined(op.mode, predicate, stack.top_or({}));
    }
}

// The first row of lanes decides for all four.
void sfpconfig(const Operation& op, const VectorContext& vector) {
    if (op.reserved) {
        return;
    }
    VectorState& state = vector.state;
    const bool to_lreg = op.writes != 0;
    Lanes value = to_lreg ? state.lregs[op.vd] : state.configuration[op.vd];
    for (unsigned column = 0; column < kLaneColumns; ++column) {
        const bool selected = !op.has(configure::kImmediateIsLaneMask) || (op.immediate >> 2 * column & 1) != 0;
        if (selected && (state.predicate.passing() >> column & 1) != 0) {
            value[column] = configured_value(op, value[column], vector[0][column]);
        }
    }
    for (unsigned row = 1; row < kLaneRows; ++row) {
        std::copy_n(value.begin(), kLaneColumns, &value[size_t{row} * kLaneColumns]);
    }
    if (to_lreg) {
        announce_constant(op.vd, value, vector);
        state.lregs[op.vd] = value;
    } else {
        write_configuration(op.vd, value, vector);
    }
}

void write_configuration(unsigned index, const Lanes& value, const VectorContext& vector) {
    VectorState& state = vector.state;
    if (state.configuration[index] == value) {
        return;
    }
    state.configuration[index] = value;
    const bool uneven = std::count(value.begin(), value.end(), value[0]) != kLanes;
    state.uneven_configuration = (state.uneven_configuration & ~(1U << index)) | (uneven ? 1U << index : 0);
    if (index == kLaneConfig) {
        spread_lane_options(vector);
    }
}

}  // namespace tilesim::sfpu
