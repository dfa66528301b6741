#pragma once

#include "models/sfpu/operation.h"
#include "models/sfpu/vector_state.h"
#include "models/state/address_modifier.h"
#include "models/state/tensix_state.h"

namespace tilesim::sfpu {

// What loads and stores take from a thread's configuration.
struct DstSettings {
    DstLayout layout;
    DstFormat format = DstFormat::Bf16;  // what DstFormat::Configured stands for
    uint32_t dst_base = 0;
    uint32_t stack_base = 0;
    uint32_t stack_step = 0;
    AddressModifiers modifiers;

    static DstSettings read(const ConfigReader& config);
};

// Four rows of Dst. They are neighbours in every layout, and so are their flags.
struct DstGroup {
    unsigned first_row;  // physical; of the high halves in the 32-bit view
    unsigned first_flag;
    bool wide;
};

// One instruction's view of the tile.
struct VectorContext {
    TensixState& tile;
    VectorState& state;
    const Issue& issue;  // the SFPLOADMACRO, for an instruction that it scheduled
    Cycle cycle;
    LaneMask enabled;  // as the cycle began

    // For loads and stores alone. Bit 1 of the address selects the odd columns, and the bits above it the rows.
    unsigned address = 0;
    const DstSettings* settings = nullptr;

    const Lanes& operator[](unsigned lreg) const { return *state.visible[lreg]; }
    void report(Rule rule) const { tile.events.report(cycle, issue, rule); }

    void set_flags(LaneMask flags) const {
        state.predicate.flags = (state.predicate.flags & ~enabled) | (flags & enabled);
    }

    const Lanes& draw_random_bits() const {
        if (!state.random.settle(tile, cycle)) {
            report(Rule::SeedStillOnItsWay);
        }
        return state.random.advance(enabled);
    }
    void skip_random_bits() const {
        state.random.settle(tile, cycle);
        state.random.skip(enabled);
    }

    DstFormat format_of(const Operation& op) const {
        const auto format = static_cast<DstFormat>(op.mode);
        return format == DstFormat::Configured ? settings->format : format;
    }
    bool narrow_is_high_half() const { return (tile.debug_features & TensixState::kNarrowDstIsHighHalf) != 0; }
    [[gnu::always_inline]] DstGroup dst_group(bool wide) const {
        const unsigned row = address & ~(kLaneRows - 1);
        const DstLayout layout = settings->layout;
        return wide || narrow_is_high_half() ? DstGroup{layout.wide_row(row), layout.wide_flag_row(row), wide}
                                             : DstGroup{layout.narrow_row(row), layout.narrow_row(row), wide};
    }
};

}  // namespace tilesim::sfpu
