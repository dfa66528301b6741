#include "models/sfpu/vector_flow.h"

#include "models/sfpu/dst_access.h"

namespace tilesim::sfpu {
namespace {

using Kind = Derivation::Kind;

constexpr std::string_view kLaneOff = "the lane is not enabled";

bool has(uint32_t set, unsigned bit) { return (set >> bit & 1) != 0; }

Datum lane_of(unsigned lreg, unsigned lane, Coding coding = Coding::Word) {
    return {{{Space::Lreg, 0, lreg * kLregLanes + lane}}, coding};
}

// Half-words that keep their bits on the way count as UInt16.
DataFormat data_format_of(DstFormat format) {
    switch (format) {
        using enum DstFormat;
        case Fp16: return DataFormat::Float16;
        case Bf16: return DataFormat::Float16_b;
        case Fp32:
        case Stack: return DataFormat::Float32;
        case Int32:
        case Int32SignMagnitude: return DataFormat::Int32;
        case Int8:
        case Int8Wide: return DataFormat::Int8;
        default: return DataFormat::UInt16;
    }
}

std::string_view name_if_scheduled(const Operation& op) {
    return op.scheduled ? instruction_info(static_cast<uint32_t>(op.opcode) << 24).mnemonic : "";
}

void begin_dst_access(FlowStep& step, const Operation& op, const VectorContext& vector) {
    const bool stores = op.opcode == Opcode::Sfpstore;
    const DstFormat mode = vector.format_of(op);
    const DstGroup group = vector.dst_group(stores ? stores_wide(mode) : loads_wide(mode));
    for (const Region& region :
         {step.dst(group.first_row, kLaneRows),
          step.dst(group.first_row + (group.wide ? DstLayout::kLowHalfOffset : 0), group.wide ? kLaneRows : 0),
          step.flags(group.first_flag, kLaneRows)}) {
        if (stores) {
            step.write(region);
        } else if (mode != DstFormat::Zero) {
            step.read(region);
        }
    }
    const VectorState& state = vector.state;
    const LaneMask lanes = (mode == DstFormat::Stack ? kAllLanes : vector.enabled) &
                           ~state.lanes_with(stores ? LaneOption::BlockStores : LaneOption::BlockLoads);
    const LaneMask odd = lanes_if((vector.address & 2) != 0) |
                         state.lanes_with(stores ? LaneOption::StoreOddColumns : LaneOption::LoadOddColumns);
    const auto sample = [&](Sampler& sampler) {
        if (static_cast<DstFormat>(op.mode) == DstFormat::Configured &&
            sampler.add(Role::Width, cfg::ALU_ACC_CTRL_SFPU_Fp32_enabled) == 0) {
            const bool overridden = sampler.add(Role::Format, cfg::ALU_FORMAT_SPEC_REG_SrcB_override) != 0;
            sampler.add(Role::Format, overridden ? cfg::ALU_FORMAT_SPEC_REG_SrcB_val : cfg::ALU_FORMAT_SPEC_REG1_SrcB);
        }
        sampler.add_dst_view(group.wide);
        if (!op.scheduled) {
            sampler.add(Role::Address, cfg::DEST_TARGET_REG_CFG_MATH_Offset);
            sampler.add(Role::Address, cfg::DEST_REGW_BASE_Base);
        }
        sampler.add_counter(Role::Address, "Dst address", vector.address);
    };
    step.begin(sample, [=](Cell cell) -> Derivation {
        if (cell.space == Space::DstFlags) {
            return constant_in({{cell}});
        }
        const unsigned lane =
            stores ? (row_of(cell) - group.first_row) % DstLayout::kLowHalfOffset * kLaneColumns + column_of(cell) / 2
                   : cell.index % kLregLanes;
        const unsigned column = lane % kLaneColumns * 2 + (has(odd, lane) ? 1 : 0);
        const Datum in_dst = dst_datum(data_format_of(mode), group.first_row + lane / kLaneColumns, column, group.wide);
        Datum in_lane = lane_of(stores ? op.vd : cell.index / kLregLanes, lane,
                                in_dst.coding == Coding::RegisterInteger ? Coding::Bits : Coding::Word);
        if (stores && column != column_of(cell)) {
            return {};
        }
        if (!has(lanes, lane)) {
            return {.result = stores ? in_dst : in_lane, .note = kLaneOff};
        }
        if (mode == DstFormat::Zero || (!stores && cell.index / kLregLanes != op.result)) {
            return constant_in(stores ? in_dst : in_lane);
        }
        if (stores) {
            return {.kind = Kind::Move, .result = in_dst, .operands = {in_lane}, .note = name_if_scheduled(op)};
        }
        Derivation made{.kind = Kind::Move,
                        .result = in_lane,
                        .operands = {in_dst},
                        .flags = {flag_cell(group.first_flag + lane / kLaneColumns)}};
        if (has(op.reads, op.vd)) {  // it fills half of the register
            made.kind = Kind::Function;
            made.operands.push_back(in_lane);
        }
        return made;
    });
}

// The operand of an instruction that moves data between lanes. It is empty where no register's lane comes in.
std::optional<std::vector<Datum>> shuffled(const Operation& op, unsigned lreg, unsigned lane) {
    using namespace shuffle;
    const auto from = [](unsigned source, unsigned at) { return std::vector{lane_of(source, at)}; };
    const unsigned left = lane % kLaneColumns == 0 ? lane + kLaneColumns - 1 : lane - 1;
    if (op.opcode == Opcode::Sfptransp) {
        return from(lreg - lreg % kLaneRows + lane / kLaneColumns,
                    lreg % kLaneRows * kLaneColumns + lane % kLaneColumns);
    }
    if (op.opcode == Opcode::Sfpconfig && has(op.reads, 0)) {
        return from(0, lane % kLaneColumns);
    }
    if (op.opcode != Opcode::Sfpshft2 || op.mode >= kShiftBits) {
        return std::nullopt;
    }
    if (op.mode >= kRotateLanes) {
        return op.mode == kRotateLanes || left < lane ? from(op.vc, left) : std::vector<Datum>{};
    }
    if (lreg < 3) {
        return from(lreg + 1, lane);
    }
    return op.mode == kRotateAndCopy4                                 ? from(op.vc, left)
           : op.mode == kChainedCopy4 && lane + kLaneColumns < kLanes ? from(0, lane + kLaneColumns)
                                                                      : std::vector<Datum>{};
}

Derivation derive_lane(Cell cell, const Operation& op, LaneMask enabled, const Lanes& indices) {
    const unsigned lreg = cell.index / kLregLanes;
    const unsigned lane = cell.index % kLregLanes;
    Derivation made{.kind = Kind::Function, .result = lane_of(lreg, lane), .note = name_if_scheduled(op)};
    const bool every_lane = op.opcode == Opcode::Sfpmov && (op.mode & ~move::kReserved) == move::kEveryLane;
    if (!every_lane && !has(enabled, op.opcode == Opcode::Sfpconfig ? lane % kLaneColumns : lane)) {
        return {.result = made.result, .note = kLaneOff};
    }
    const bool indirect = op.unit == SubUnit::MultiplyAdd && !std::has_single_bit(op.writes);
    if (indirect && indices[lane] % 16 != lreg) {
        return {};
    }
    if (auto operands = shuffled(op, lreg, lane)) {
        made.operands = std::move(*operands);
        made.kind = Kind::Move;
        if (made.operands.empty() && op.mode == shuffle::kShiftLanes && op.traits().lane_shift_leaks) {
            made.note = "the shift brings in what the last rotation of lanes carried round";
        }
    } else {
        for (RegisterSet left = op.reads; left != 0; left &= left - 1) {
            made.operands.push_back(lane_of(std::countr_zero(left), lane));
        }
    }
    made.kind = made.operands.empty() ? Kind::Constant : made.kind;
    return made;
}

}  // namespace

OpenStep open_step(const Operation& op, const VectorContext& vector) {
    auto step =
        std::make_unique<FlowStep>(vector.tile, interest::kVectorFlow, vector.cycle, vector.issue, Engine::Vector);
    for (unsigned lreg = 0; lreg < kNoRegister; ++lreg) {
        const auto region = [&](const Lanes& lanes) {
            return Region{Space::Lreg, 0, uint64_t{lreg} * kLregLanes, kLregLanes, lanes.data()};
        };
        if (has(op.reads, lreg)) {
            step->read(region(vector[lreg]));
        }
        if (has(op.writes, lreg)) {
            step->write(region(vector.state.lregs[lreg]));
        }
    }
    if (op.opcode == Opcode::Sfpload || op.opcode == Opcode::Sfpstore) {
        begin_dst_access(*step, op, vector);
    } else {
        step->begin_lazily([](Sampler&) {},
                           [&] {
                               return [op, enabled = vector.enabled, indices = vector[kIndexRegister]](Cell cell) {
                                   return derive_lane(cell, op, enabled, indices);
                               };
                           });
    }
    return step;
}

}  // namespace tilesim::sfpu
