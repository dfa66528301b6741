#pragma once

#include <cstdint>
#include <string>

namespace tilesim {

enum class RiscvOp : uint8_t {
    Undecoded,  // zero, so that fresh memory is an empty decode cache
    Unknown,
    Tensix,  // a Tensix instruction in line; the immediate is its word
#define RISCV_OP(name, ...) name,
#include "models/isa/riscv_ops.inc"
#undef RISCV_OP
};

// Registers that an instruction does not use are given as x0.
struct RiscvInstruction {
    RiscvOp op;
    uint8_t rd;
    uint8_t rs1;
    uint8_t rs2;
    uint32_t immediate;  // for a CSR instruction: the CSR, and above its 12 bits any constant operand
};

RiscvInstruction decode_riscv(uint32_t word);

// Covers in-line Tensix instructions too. Branch targets are absolute.
std::string disassemble_riscv(uint32_t word, uint32_t pc);

}  // namespace tilesim
