#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "isa/ops.h"

namespace tilesim {

// Where a Tensix instruction executes.
enum class Unit : uint8_t {
    Invalid,
    None,
    Expander,
    Sync,
    Config,
    Scalar,
    Misc,
    Mover,
    Unpacker,
    Matrix,
    Vector,
    Packer
};
constexpr unsigned kUnitCount = static_cast<unsigned>(Unit::Packer) + 1;

struct OperandInfo {
    std::string_view name;
    uint8_t shift = 0;
    uint8_t width = 0;

    constexpr uint32_t extract(uint32_t word) const { return (word >> shift) & ((1U << width) - 1); }
};

// What an opcode stands for on the chips that have it.
struct InstructionInfo {
    std::string_view mnemonic;
    Unit unit = Unit::Invalid;
};

constexpr Opcode opcode_of(uint32_t word) { return static_cast<Opcode>(word >> 24); }

const InstructionInfo& instruction_info(uint32_t word);
bool has_instruction(Arch arch, uint32_t word);
std::span<const OperandInfo> operand_layout(uint32_t word, Arch arch);
std::string_view name_of(Unit unit);

// For example "SEMPOST semaphores=2".
std::string disassemble_tensix(uint32_t word, Arch arch);

}  // namespace tilesim
