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

struct InstructionInfo {
    std::string_view mnemonic;
    Unit unit = Unit::Invalid;
    std::array<OperandInfo, 13> operand_slots{};
    unsigned operand_count = 0;

    std::span<const OperandInfo> operands() const { return {operand_slots.data(), operand_count}; }
};

constexpr Opcode opcode_of(uint32_t word) { return static_cast<Opcode>(word >> 24); }

const InstructionInfo& instruction_info(uint32_t word);
std::string_view name_of(Unit unit);

// For example "SEMPOST semaphores=2".
std::string disassemble_tensix(uint32_t word);

}  // namespace tilesim
