#include "models/sfpu/dst_access.h"

namespace tilesim::sfpu {
namespace {

DstFormat configured_format(const ConfigReader& config) {
    using namespace cfg;
    if (config.is_set(ALU_ACC_CTRL_SFPU_Fp32_enabled)) {
        return DstFormat::Fp32;
    }
    const bool overridden = config.is_set(ALU_FORMAT_SPEC_REG_SrcB_override);
    const uint32_t src_b = config.get(overridden ? ALU_FORMAT_SPEC_REG_SrcB_val : ALU_FORMAT_SPEC_REG1_SrcB);
    switch (static_cast<DataFormat>(config.is_set(SFPU_DEST_FMT_Enable) ? config.get(SFPU_DEST_FMT_Base) : src_b)) {
        using enum DataFormat;
        case Float32:
        case Tf32:
        case Float16_b:
        case Bfp8_b:
        case Bfp4_b:
        case Bfp2_b:
        case Int32:
        case UInt16: return DstFormat::Bf16;
        default: return DstFormat::Fp16;
    }
}

}  // namespace

DstSettings DstSettings::read(const ConfigReader& config) {
    return {
        .layout = DstLayout::read(config),
        .format = configured_format(config),
        .dst_base = config.get(cfg::DEST_REGW_BASE_Base),
        .stack_base = config.get(cfg::DEST_SP_BASE_Base),
        .stack_step = config.get(cfg::SFPU_STACK_Incr),
        .modifiers = AddressModifiers::read(config),
    };
}

LaneMask check_unusual_load(DstGroup group, LaneMask lanes, const VectorContext& vector) {
    LaneMask defined = 0;
    LaneMask unspecified = 0;
    for (unsigned row = 0; row < kLaneRows; ++row) {
        defined |= lanes_of_row(row) & lanes_if(vector.tile.dst.valid[group.first_flag + row]);
        unspecified |= lanes_of_row(row) & lanes_if(vector.tile.dst.low_half_unspecified[group.first_flag + row]);
    }
    if ((lanes & ~defined) != 0) {
        vector.report(Rule::LoadOfUndefinedRow);
    }
    if (group.wide && (lanes & defined & unspecified) != 0) {
        vector.report(Rule::UnspecifiedLowHalf);
    }
    return defined;
}

void announce_store(DstGroup group, LaneMask lanes, const VectorContext& vector) {
    const Dst& dst = vector.tile.dst;
    const auto emit = [&](unsigned row) {
        vector.tile.events.emit_wanted(DstWritten{vector.cycle, vector.issue, row, dst.rows[row], dst.valid[row]});
    };
    for (unsigned row = 0; row < kLaneRows; ++row) {
        if ((lanes & lanes_of_row(row)) != 0) {
            emit(group.first_row + row);
            if (group.wide) {
                emit(group.first_row + row + DstLayout::kLowHalfOffset);
            }
        }
    }
}

}  // namespace tilesim::sfpu
