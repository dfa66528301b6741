#pragma once

#include <algorithm>

#include "models/isa/riscv.h"

namespace tilesim {

// What a RISC-V atomic leaves in memory. The NoC has the same operations.
constexpr uint32_t atomic_result(RiscvOp op, uint32_t old, uint32_t operand) {
    switch (op) {
        case RiscvOp::AmoaddW: return old + operand;
        case RiscvOp::AmoxorW: return old ^ operand;
        case RiscvOp::AmoorW: return old | operand;
        case RiscvOp::AmoandW: return old & operand;
        case RiscvOp::AmominW: return std::min(static_cast<int32_t>(old), static_cast<int32_t>(operand));
        case RiscvOp::AmomaxW: return std::max(static_cast<int32_t>(old), static_cast<int32_t>(operand));
        case RiscvOp::AmominuW: return std::min(old, operand);
        case RiscvOp::AmomaxuW: return std::max(old, operand);
        default: return operand;
    }
}

}  // namespace tilesim
