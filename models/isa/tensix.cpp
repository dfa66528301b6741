#include "models/isa/tensix.h"

#include <fmt/core.h>

namespace tilesim {
namespace {

struct Form {
    bool exists = false;
    std::array<OperandInfo, 13> operands{};
    unsigned operand_count = 0;
};

struct Entry {
    InstructionInfo info{"INVALID"};
    PerArch<Form> forms{};
};

constexpr std::array<Entry, 256> make_table() {
    std::array<Entry, 256> table{};
#include "isa/ops.inc"
    return table;
}

constexpr auto kTable = make_table();

}  // namespace

const InstructionInfo& instruction_info(uint32_t word) { return kTable[word >> 24].info; }

bool has_instruction(Arch arch, uint32_t word) { return kTable[word >> 24].forms[arch].exists; }

std::span<const OperandInfo> operand_layout(uint32_t word, Arch arch) {
    const Form& form = kTable[word >> 24].forms[arch];
    return {form.operands.data(), form.operand_count};
}

std::string_view name_of(Unit unit) {
    constexpr std::array<std::string_view, kUnitCount> kNames = {"invalid",  "none",   "expander", "sync",
                                                                 "config",   "scalar", "misc",     "mover",
                                                                 "unpacker", "matrix", "vector",   "packer"};
    return kNames[static_cast<unsigned>(unit)];
}

std::string disassemble_tensix(uint32_t word, Arch arch) {
    const InstructionInfo& info = instruction_info(word);
    if (!has_instruction(arch, word)) {
        return fmt::format("{} {:#010x}", info.mnemonic, word);
    }
    std::string text(info.mnemonic);
    for (const OperandInfo& operand : operand_layout(word, arch)) {
        fmt::format_to(std::back_inserter(text), " {}={}", operand.name, operand.extract(word));
    }
    return text;
}

}  // namespace tilesim
