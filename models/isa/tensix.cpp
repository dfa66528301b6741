#include "models/isa/tensix.h"

#include <fmt/core.h>

namespace tilesim {
namespace {

constexpr std::array<InstructionInfo, 256> make_table() {
    std::array<InstructionInfo, 256> table{};
    table.fill({"INVALID"});
#include "isa/ops.inc"
    return table;
}

constexpr auto kTable = make_table();

}  // namespace

const InstructionInfo& instruction_info(uint32_t word) { return kTable[word >> 24]; }

std::string_view name_of(Unit unit) {
    constexpr std::array<std::string_view, kUnitCount> kNames = {"invalid",  "none",   "expander", "sync",
                                                                 "config",   "scalar", "misc",     "mover",
                                                                 "unpacker", "matrix", "vector",   "packer"};
    return kNames[static_cast<unsigned>(unit)];
}

std::string disassemble_tensix(uint32_t word) {
    const InstructionInfo& info = instruction_info(word);
    if (info.unit == Unit::Invalid) {
        return fmt::format("{} {:#010x}", info.mnemonic, word);
    }
    std::string text(info.mnemonic);
    for (const OperandInfo& operand : info.operands()) {
        fmt::format_to(std::back_inserter(text), " {}={}", operand.name, operand.extract(word));
    }
    return text;
}

}  // namespace tilesim
