#pragma once

#include <cstdint>
#include <string>

#include "models/spec/arch.h"

namespace tilesim {

enum class RiscvOp : uint8_t {
    Undecoded,  // zero, so that fresh memory is an empty decode cache
    Unknown,
    Tensix,  // a Tensix instruction in line; the immediate is its word
#define RISCV_OP(name, ...) name,
#include "models/isa/riscv_ops.inc"
#undef RISCV_OP
};

// The integer registers. Those that an instruction does not use are given as x0.
struct RiscvInstruction {
    RiscvOp op;
    uint8_t rd;
    uint8_t rs1;
    uint8_t rs2;
    uint32_t immediate;  // for a CSR instruction: the CSR, and above its 12 bits any constant operand
};

// What a floating-point instruction, whose immediate is its whole word, says beyond that.
struct FloatOperands {
    explicit FloatOperands(uint32_t word);

    unsigned fd;
    unsigned fs1;
    unsigned fs2;
    unsigned fs3;
    bool half;
    uint32_t offset;  // of a load or store
};

RiscvInstruction decode_riscv(uint32_t word);

// Covers in-line Tensix instructions too. Branch targets are absolute.
std::string disassemble_riscv(uint32_t word, uint32_t pc, Arch arch);

}  // namespace tilesim
