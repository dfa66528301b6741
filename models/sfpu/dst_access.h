#pragma once

#include <algorithm>
#include <cstring>

#include "models/isa/tensix.h"
#include "models/sfpu/vector_context.h"
#include "models/spec/timing.h"

// How loads and stores find their rows of Dst, and keep its flags.
namespace tilesim::sfpu {

constexpr bool loads_wide(DstFormat format) {
    using enum DstFormat;
    return format == Fp32 || format == Int32 || format == Stack || format == Int32SignMagnitude;
}
constexpr bool stores_wide(DstFormat format) {
    return loads_wide(format) || format == DstFormat::High16 || format == DstFormat::Low16;
}

// Works out the address of a load or store, and steps its thread's counters.
inline unsigned take_dst_address(TensixState& tile, const Issue& issue, const DstSettings& settings) {
    const auto fields = op::Sfpload::decode(issue.word, issue.arch);
    RowCounters& counters = tile.rwc[issue.thread];
    unsigned rows = counters.dst.value + settings.dst_base;
    unsigned other = counters.stack.value + settings.stack_base;
    if (static_cast<DstFormat>(fields.mode) == DstFormat::Stack) [[unlikely]] {
        std::swap(rows, other);
        if (opcode_of(issue.word) == Opcode::Sfpstore) {
            counters.stack.add(settings.stack_step);
        } else if (counters.stack.value != 0) {
            counters.stack.add(-settings.stack_step);
            rows -= settings.stack_step;
        }
    }
    settings.modifiers.chosen(fields.addr_mod, counters, tile.config, issue.thread).advance_rows(counters);
    // The two low bits of the counter that is not in use still take part.
    const unsigned tile_offset = tile.config.get(issue.thread, cfg::DEST_TARGET_REG_CFG_MATH_Offset);
    return (fields.dst_row + tile_offset + rows + other % 4) % Dst::kRows;
}

// The half of Dst that a load, store or macro claims.
[[gnu::always_inline]] inline unsigned half_used_by(const Operation& op, const VectorContext& vector) {
    const DstFormat format = vector.format_of(op);
    const bool wide = op.opcode == Opcode::Sfpstore ? stores_wide(format) : loads_wide(format);
    return DstHalves::half_of(vector.address, wide || vector.narrow_is_high_half());
}

LaneMask check_unusual_load(DstGroup group, LaneMask lanes, const VectorContext& vector);

// Reports what is wrong with a load of `lanes`, and gives the lanes whose rows are defined.
[[gnu::always_inline]] inline LaneMask check_load(DstGroup group, LaneMask lanes, const VectorContext& vector) {
    const TensixState& tile = vector.tile;
    if (vector.cycle < tile.dst_block_loadable_from[vector.address / 8]) [[unlikely]] {
        vector.report(Rule::LoadBeforeMatrixWrite);
    }
    const auto all_are = [&](const std::array<bool, Dst::kRows>& flags, bool value) {
        const std::array<bool, kLaneRows> expected = {value, value, value, value};
        return std::memcmp(&flags[group.first_flag], expected.data(), kLaneRows) == 0;
    };
    if (all_are(tile.dst.valid, true) && (!group.wide || all_are(tile.dst.low_half_unspecified, false))) {
        return kAllLanes;
    }
    return check_unusual_load(group, lanes, vector);
}

// A store defines all four rows, whichever lanes it writes.
[[gnu::always_inline]] inline void define_rows(DstGroup group, const VectorContext& vector) {
    Dst& dst = vector.tile.dst;
    std::fill_n(&dst.valid[group.first_flag], kLaneRows, true);
    if (group.wide || vector.narrow_is_high_half()) {
        std::fill_n(&dst.low_half_unspecified[group.first_flag], kLaneRows, !group.wide);
    }
    vector.tile.events.emit(DstFlagsWritten{vector.cycle, vector.issue, group.first_flag, kLaneRows, true});
}

void announce_store(DstGroup group, LaneMask lanes, const VectorContext& vector);

}  // namespace tilesim::sfpu
